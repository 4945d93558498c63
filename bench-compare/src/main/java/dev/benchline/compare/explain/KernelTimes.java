package dev.benchline.compare.explain;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.benchline.compare.graph.GroupTimes;
import dev.benchline.core.Words;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.Times;
import dev.benchline.core.profile.View;
import dev.benchline.core.result.Magnitudes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Where a call's time went on each side. A kernel's time is its least over the profiled calls,
 * which noise disturbs least.
 */
record KernelTimes(Map<String, Times> base, Map<String, Times> head) implements TimeShares {
  static final KernelTimes NONE = new KernelTimes(Map.of(), Map.of());

  /** Below this rise in the total, the profiles have not caught the regression. */
  private static final double NOTABLE_RISE = 0.03;

  private static final double LEAST_SHARE = 0.1;
  private static final int MAX_ROWS = 20;

  static KernelTimes of(List<Profile> base, List<Profile> head) {
    return base.isEmpty() || head.isEmpty() ? NONE : new KernelTimes(least(base), least(head));
  }

  private static Map<String, Times> least(List<Profile> profiles) {
    Map<String, Times> least = new TreeMap<>();
    profiles.forEach(
        profile ->
            profile
                .times(View.DEVICE, OptionalInt.empty(), Operation::name)
                .forEach(
                    (kernel, times) ->
                        least.merge(
                            kernel, times, BinaryOperator.minBy(comparingLong(Times::total)))));
    return least;
  }

  private long gained() {
    return sum(head, head.keySet()).total() - sum(base, base.keySet()).total();
  }

  private boolean showsRise() {
    return (double) gained() > NOTABLE_RISE * (double) sum(base, base.keySet()).total();
  }

  @Override
  public OptionalDouble shareOf(Collection<String> inBase, Collection<String> inHead) {
    Times before = sum(base, named(base, inBase));
    Times after = sum(head, named(head, inHead));
    return showsRise() && after.calls() > 0
        ? OptionalDouble.of((double) (after.total() - before.total()) / (double) gained())
        : OptionalDouble.empty();
  }

  private static Set<String> named(Map<String, Times> side, Collection<String> names) {
    Set<String> keys = names.stream().map(GroupTimes::key).collect(toSet());
    return Sets.filter(side.keySet(), kernel -> keys.contains(GroupTimes.key(kernel)));
  }

  private static Times sum(Map<String, Times> side, Collection<String> kernels) {
    return kernels.stream()
        .map(kernel -> side.getOrDefault(kernel, Times.NONE))
        .reduce(Times.NONE, Times::plus);
  }

  /** {@code ops} says what a kernel of the new side computes, or is empty. */
  List<Finding> findings(UnaryOperator<String> ops) {
    if (!showsRise()) {
      return List.of();
    }
    List<MatchedNames> kernels = mostGainedFirst();
    return kernels.stream()
        .filter(kernel -> share(kernel, kernels) >= LEAST_SHARE || kernel.equals(kernels.get(0)))
        .map(
            kernel -> {
              double share = share(kernel, kernels);
              return new Finding(
                      Finding.Rank.PLACE,
                      Evidence.Kind.KERNEL,
                      kernel.name(),
                      sentence(kernel, ops.apply(kernel.name()), share),
                      kernel.equals(kernels.get(0)) ? List.of(table(kernels)) : List.of())
                  .withShare(share);
            })
        .toList();
  }

  private List<MatchedNames> mostGainedFirst() {
    return MatchedNames.match(base.keySet(), head.keySet()).stream()
        .sorted(comparingLong(kernel -> -gained(kernel)))
        .toList();
  }

  /** What the kernels that are gone took is shared out among those that gained. */
  private double share(MatchedNames kernel, List<MatchedNames> all) {
    return (double) gained(kernel)
        / (double) all.stream().mapToLong(this::gained).filter(nanos -> nanos > 0).sum();
  }

  /** The share of the extra time that the first kernel has; 1 if there are no kernel times. */
  double leadingShare() {
    List<MatchedNames> kernels = mostGainedFirst();
    return showsRise() ? share(kernels.get(0), kernels) : 1;
  }

  /**
   * The new side's names for the kernel that has gained most; none if there are no kernel times.
   */
  List<String> slowerKernel() {
    return mostGainedFirst().stream().limit(1).flatMap(kernel -> kernel.head().stream()).toList();
  }

  /** The base's names for that kernel or, if it is new, for the longest of those that are gone. */
  List<String> itsCounterpart() {
    List<MatchedNames> kernels = mostGainedFirst();
    return Stream.concat(
            kernels.stream().limit(1),
            Lists.reverse(kernels).stream().filter(kernel -> kernel.head().isEmpty()))
        .filter(kernel -> !kernel.base().isEmpty())
        .limit(1)
        .flatMap(kernel -> kernel.base().stream())
        .toList();
  }

  private long gained(MatchedNames kernel) {
    return sum(head, kernel.head()).total() - sum(base, kernel.base()).total();
  }

  private String sentence(MatchedNames kernel, String ops, double share) {
    Times before = sum(base, kernel.base());
    Times after = sum(head, kernel.head());
    String what =
        before.calls() == 0
            ? "is new, and takes " + time(after)
            : "takes "
                + time(after)
                + " where it took "
                + time(before)
                + (before.calls() == after.calls()
                    ? ""
                    : " (launches: " + Words.change(before.calls(), after.calls()) + ")");
    return Words.percent(share)
        + " of the extra time is in kernel "
        + kernel.name()
        + (ops.isEmpty() ? "" : " (" + ops + ")")
        + ", which "
        + what
        + ".";
  }

  private Exhibit table(List<MatchedNames> kernels) {
    List<List<String>> rows = new ArrayList<>();
    for (MatchedNames kernel : Iterables.limit(kernels, MAX_ROWS)) {
      Times before = sum(base, kernel.base());
      Times after = sum(head, kernel.head());
      long gained = gained(kernel);
      rows.add(
          List.of(
              kernel.name(),
              Words.change(before.calls(), after.calls()),
              time(before),
              time(after),
              gained == 0
                  ? ""
                  : (gained > 0 ? "+" : "-") + Magnitudes.time((double) Math.abs(gained))));
    }
    return new Exhibit.Table(
        "The profile of one call", List.of("Kernel", "Launches", "Base", "New", "Change"), rows);
  }

  private static String time(Times times) {
    return times.calls() == 0 ? "" : Magnitudes.time((double) times.total());
  }
}
