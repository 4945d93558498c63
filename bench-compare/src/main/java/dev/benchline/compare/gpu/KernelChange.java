package dev.benchline.compare.gpu;

import static java.util.Comparator.comparingDouble;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.result.Magnitudes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The kernel that has most of the extra time between two recordings.
 *
 * @param base its launches on the base, or those of the kernel that it has replaced; none if it is
 *     new
 */
public record KernelChange(List<KernelLaunch> base, List<KernelLaunch> head) {
  /** A smaller rise between two single recordings may be noise. */
  private static final double LEAST_RISE = 0.03;

  /** A mechanism with less of the extra time does not stand out. */
  private static final double LEADING_SHARE = 0.4;

  private static final double LEAST_SHARE = 0.15;

  /** A cause, and its share of the kernel's extra time. */
  public record Share(Cause cause, double share) {}

  /** Empty if no kernel has become slower. */
  public static Optional<KernelChange> between(List<KernelLaunch> base, List<KernelLaunch> head) {
    return mostChanged(base, head)
        .filter(change -> change.extraNanos() > LEAST_RISE * total(change.base));
  }

  /**
   * Each side's launches, with one name for the kernel that has gained most and for the one that it
   * replaced.
   */
  public static List<List<KernelLaunch>> namedAlike(
      List<KernelLaunch> base, List<KernelLaunch> head) {
    Map<String, String> names = new HashMap<>();
    mostChanged(base, head)
        .filter(change -> !change.base.isEmpty())
        .ifPresent(
            change -> {
              String before = change.base.get(0).name();
              String after = change.head.get(0).name();
              Stream.of(before, after)
                  .filter(unused -> !before.equals(after))
                  .forEach(name -> names.put(name, before + " → " + after));
            });
    return Stream.of(base, head)
        .map(
            side ->
                side.stream()
                    .map(
                        one ->
                            new KernelLaunch(
                                names.getOrDefault(one.name(), one.name()),
                                one.counters(),
                                one.lines()))
                    .toList())
        .toList();
  }

  private static Optional<KernelChange> mostChanged(
      List<KernelLaunch> base, List<KernelLaunch> head) {
    List<KernelLaunch> before = new ArrayList<>(base);
    List<KernelLaunch> after = new ArrayList<>(head);
    List<KernelChange> changes = new ArrayList<>();
    changes.addAll(takeMatches(before, after, KernelLaunch::name));
    changes.addAll(takeMatches(before, after, KernelLaunch::function));
    // A library that picks another kernel for the same work gives it another name.
    Iterator<List<KernelLaunch>> gone = longestFirst(before).iterator();
    longestFirst(after)
        .forEach(
            added ->
                changes.add(new KernelChange(gone.hasNext() ? gone.next() : List.of(), added)));
    return changes.stream().max(comparingDouble(KernelChange::extraNanos));
  }

  private static List<KernelChange> takeMatches(
      List<KernelLaunch> before, List<KernelLaunch> after, Function<KernelLaunch, String> key) {
    ImmutableListMultimap<String, KernelLaunch> earlier = Multimaps.index(before, key::apply);
    ImmutableListMultimap<String, KernelLaunch> later = Multimaps.index(after, key::apply);
    Set<String> both = Sets.intersection(earlier.keySet(), later.keySet());
    before.removeIf(launch -> both.contains(key.apply(launch)));
    after.removeIf(launch -> both.contains(key.apply(launch)));
    return both.stream().map(name -> new KernelChange(earlier.get(name), later.get(name))).toList();
  }

  private static List<List<KernelLaunch>> longestFirst(List<KernelLaunch> launches) {
    return Multimaps.asMap(Multimaps.index(launches, KernelLaunch::name)).values().stream()
        .sorted(comparingDouble(kernel -> -total(kernel)))
        .toList();
  }

  public static double total(List<KernelLaunch> launches) {
    return launches.stream().mapToDouble(KernelLaunch::nanos).sum();
  }

  /**
   * The launch in which the middle of the kernel's time lies, so that small ones do not speak for
   * it.
   */
  public static KernelLaunch typical(List<KernelLaunch> launches) {
    Iterator<KernelLaunch> longestFirst =
        launches.stream().sorted(comparingDouble(launch -> -launch.nanos())).iterator();
    KernelLaunch launch = longestFirst.next();
    for (double left = total(launches) / 2 - launch.nanos();
        left > 0 && longestFirst.hasNext();
        left -= launch.nanos()) {
      launch = longestFirst.next();
    }
    return launch;
  }

  public double extraNanos() {
    return total(head) - total(base);
  }

  public String function() {
    return head.get(0).title();
  }

  private LaunchPair pair() {
    return new LaunchPair(typical(base), typical(head));
  }

  /** Whether both sides have the counts that tell a mechanism from its symptoms. */
  public boolean hasCounts() {
    return base.isEmpty() || pair().has(Counter.GLOBAL_SECTORS);
  }

  /** As in "flip takes 86 µs where it took 43 µs." */
  public String sentence() {
    String takes = function() + " takes " + Magnitudes.time(total(head));
    if (base.isEmpty()) {
      return takes + ", and is new.";
    }
    String earlier = base.get(0).title();
    return takes
        + " where "
        + (earlier.equals(function()) ? "it" : earlier)
        + " took "
        + Magnitudes.time(total(base))
        + ".";
  }

  /** The strongest first; none if no cause stands out. */
  public List<Share> causes() {
    if (base.isEmpty()) {
      return List.of();
    }
    List<Cause> ranked = ranked(pair());
    double often = Math.max(0, head.size() - base.size()) * total(base) / base.size();
    double eachLaunch = Math.max(0, extraNanos() - often) / extraNanos();
    List<Share> shares = new ArrayList<>();
    double left = 1;
    for (Cause cause : pair().extraNanos() > 0 ? ranked : List.<Cause>of()) {
      double share = Math.min(left, cause.nanos() / pair().extraNanos());
      left -= share;
      shares.add(new Share(cause, eachLaunch * share));
    }
    shares.add(
        new Share(
            new Cause(
                Cause.Mechanism.LAUNCH,
                often,
                "It is launched %d times where it was %d.".formatted(head.size(), base.size())),
            1 - eachLaunch));
    List<Share> notable =
        shares.stream()
            .filter(one -> one.share >= LEAST_SHARE)
            .sorted(comparingDouble(one -> -one.share))
            .toList();
    return notable.isEmpty() || notable.get(0).share < LEADING_SHARE ? List.of() : notable;
  }

  /**
   * Plain work comes last, since most mechanisms also multiply instructions or bytes. Without the
   * counts to rule those out, it is not offered.
   */
  private List<Cause> ranked(LaunchPair pair) {
    Stream<Cause> mechanisms =
        Streams.concat(
                new ComputeCauses(pair).all(),
                new MemoryCauses(pair).all(),
                new LaunchCauses(pair).all())
            .filter(cause -> cause.nanos() > 0)
            .sorted(
                comparingDouble((Cause cause) -> -Math.min(cause.nanos(), pair.extraNanos()))
                    .thenComparing(cause -> !cause.mechanism().hasSymptoms())
                    .thenComparingDouble(cause -> -cause.nanos()));
    return Stream.concat(
            mechanisms, hasCounts() ? Stream.of(new ComputeCauses(pair).work()) : Stream.empty())
        .toList();
  }

  /** What a trace alone shows, with no measure of its cost. */
  public List<Cause> launchDifferences() {
    if (base.isEmpty()) {
      return List.of();
    }
    LaunchPair pair = pair();
    LaunchCauses launch = new LaunchCauses(pair);
    List<Cause> found = new ArrayList<>();
    if (pair.more(Counter.THREAD_LOCAL_BYTES) > 0) {
      found.add(
          new Cause(
              Cause.Mechanism.LOCAL_MEMORY,
              0,
              "It has "
                  + pair.now(Counter.THREAD_LOCAL_BYTES, "bytes of local memory a thread")
                  + ", for spilled registers or for an array."));
    }
    if (launch.fewerWarps().nanos() > 0) {
      found.add(launch.fewerWarps());
    } else if (pair.differs(Counter.GRID_BLOCKS) || pair.differs(Counter.BLOCK_THREADS)) {
      found.add(new Cause(Cause.Mechanism.LAUNCH, 0, launch.shape() + "."));
    } else if (pair.differs(Counter.BLOCK_SHARED_BYTES)) {
      found.add(
          new Cause(
              Cause.Mechanism.LAUNCH,
              0,
              "It has "
                  + pair.now(Counter.BLOCK_SHARED_BYTES, "bytes of shared memory a block")
                  + "."));
    }
    if (head.size() != base.size()) {
      found.add(
          new Cause(
              Cause.Mechanism.LAUNCH,
              0,
              "It is launched %d times where it was %d.".formatted(head.size(), base.size())));
    }
    return found;
  }
}
