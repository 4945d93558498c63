package dev.benchline.runner.sampling;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.result.Series;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.build.JobContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Matches up the benchmarks of two sides. */
public final class Pairs {
  private Pairs() {}

  /**
   * Every timing that either side has. What a broken part of the new side would have had is not
   * listed as removed.
   */
  public static List<PairedBenchmark> ofAll(
      List<Benchmark> base, List<Benchmark> head, JobContext job) {
    Map<List<String>, Benchmark> before = byId(base);
    Map<List<String>, Benchmark> after = byId(head);
    List<Benchmark> brokenBefore = broken(base);
    List<Benchmark> brokenAfter = broken(head);
    List<PairedBenchmark> pairs = new ArrayList<>();
    for (Benchmark own : after.values()) {
      Benchmark other =
          Optional.ofNullable(before.remove(own.id()))
              .or(() -> standIn(own, brokenBefore))
              .orElse(null);
      // What lies in a part that is broken on the other side is neither added nor removed.
      pairs.addAll(
          of(
              other,
              own,
              (side, timing) ->
                  (side.equals(own) ? brokenBefore : brokenAfter)
                      .stream().noneMatch(part -> isIn(part, side, timing)),
              job));
      for (Benchmark part : brokenBefore) {
        if (own.timings().stream().anyMatch(one -> isIn(part, own, one))) {
          pairs.addAll(of(part, own, (side, timing) -> isIn(part, side, timing), job));
        }
      }
    }
    for (Benchmark gone : before.values()) {
      if (standIn(gone, brokenAfter).isEmpty()
          && (gone.brokenPart().isEmpty()
              || head.stream().noneMatch(one -> one.isPartOf(gone.brokenPart().get())))) {
        pairs.addAll(of(gone, null, job));
      }
    }
    return pairs;
  }

  /** The timings of the benchmarks that both sides have. */
  public static List<PairedBenchmark> ofCommon(
      List<Benchmark> base, List<Benchmark> head, JobContext job) {
    Map<List<String>, Benchmark> before = byId(base);
    return head.stream()
        .filter(own -> before.containsKey(own.id()))
        .flatMap(own -> of(before.get(own.id()), own, job).stream())
        .toList();
  }

  /** One timing, with no other in its processes. Each side has its own name for it. */
  public static PairedBenchmark ofOne(
      Benchmark base, Series onBase, Benchmark head, Series onHead, JobContext job) {
    return new PairSampler(base, head, job).add(onBase, onHead);
  }

  private static boolean isIn(Benchmark broken, Benchmark side, Series timing) {
    return side.isInPart(timing, broken.brokenPart().orElseThrow());
  }

  private static List<PairedBenchmark> of(
      @Nullable Benchmark base, @Nullable Benchmark head, JobContext job) {
    return of(base, head, (side, timing) -> true, job);
  }

  private static List<PairedBenchmark> of(
      @Nullable Benchmark base,
      @Nullable Benchmark head,
      BiPredicate<Benchmark, Series> wanted,
      JobContext job) {
    Map<String, Series> before = byLabel(base, wanted);
    Map<String, Series> after = byLabel(head, wanted);
    boolean isBaseBroken = base != null && base.brokenPart().isPresent();
    Set<String> labels =
        head != null && (isBaseBroken || head.brokenPart().isPresent())
            ? after.keySet()
            : Sets.union(after.keySet(), before.keySet());
    PairSampler sampler = new PairSampler(base, head, job);
    return labels.stream()
        .map(
            label ->
                sampler.add(
                    isBaseBroken && head != null ? after.get(label) : before.get(label),
                    after.get(label)))
        .toList();
  }

  /** The paired rule judges times, so a figure such as a rate has pairs only beside one. */
  private static Map<String, Series> byLabel(
      @Nullable Benchmark side, BiPredicate<Benchmark, Series> wanted) {
    return side == null
        ? Map.of()
        : Maps.uniqueIndex(
            Collections2.filter(side.timings(), one -> isPairable(one) && wanted.test(side, one)),
            Series::label);
  }

  public static boolean isPairable(Series timing) {
    return timing.isTime() || timing.metric().equals(Series.COMPILE_TIME);
  }

  private static Map<List<String>, Benchmark> byId(List<Benchmark> side) {
    return side.stream()
        .collect(toMap(Benchmark::id, one -> one, (first, later) -> first, LinkedHashMap::new));
  }

  private static List<Benchmark> broken(List<Benchmark> side) {
    return side.stream().filter(one -> one.brokenPart().isPresent()).toList();
  }

  private static Optional<Benchmark> standIn(Benchmark wanted, List<Benchmark> broken) {
    return broken.stream()
        .filter(one -> wanted.isPartOf(one.brokenPart().orElseThrow()))
        .findFirst();
  }
}
