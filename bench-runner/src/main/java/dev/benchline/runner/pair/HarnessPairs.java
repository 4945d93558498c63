package dev.benchline.runner.pair;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.result.Series;
import dev.benchline.runner.command.HarnessBuild;
import dev.benchline.runner.command.TreeDifference;
import dev.benchline.runner.harness.BenchmarkSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Matches up the benchmarks of a harness on two sides. */
record HarnessPairs(HarnessBuild base, HarnessBuild head, RandomGenerator random) {
  List<PairedBenchmark> benchmarks() {
    List<PairedBenchmark> all = new ArrayList<>();
    head.failures()
        .forEach(
            (name, failure) -> {
              Series series = BenchmarkSet.series(name, "");
              all.add(
                  new Settled(
                      base.failureOf(name).map(same -> base.failure(series, same)).orElse(null),
                      head.failure(series, failure),
                      List.of()));
            });
    Map<Series, HarnessBuild.Listed> before = bySeries(base);
    Map<Series, HarnessBuild.Listed> after = bySeries(head);
    Supplier<Optional<TreeDifference>> difference =
        Suppliers.memoize(() -> head.differenceFrom(base));
    Map<Object, HarnessRounds> groups = new HashMap<>();
    for (Series series : Sets.union(after.keySet(), before.keySet())) {
      BenchmarkSet set = requireNonNull(after.getOrDefault(series, before.get(series))).set();
      // What a failed build would have had is not removed.
      if (after.containsKey(series) || head.failureOf(set.name()).isEmpty()) {
        all.add(
            groups
                .computeIfAbsent(
                    set.sharesProcess() ? set.name() : series,
                    unused -> new HarnessRounds(base, head, difference, random))
                .add(before.get(series), after.get(series)));
      }
    }
    return all;
  }

  /** One benchmark, with no other in its processes. */
  Optional<PairedBenchmark> only(Series series) {
    Series own = BenchmarkSet.series(series.benchmark(), series.dataset());
    return Optional.ofNullable(bySeries(base).get(own))
        .flatMap(
            before ->
                Optional.ofNullable(bySeries(head).get(own))
                    .map(
                        after ->
                            new HarnessRounds(
                                    base,
                                    head,
                                    Suppliers.memoize(() -> head.differenceFrom(base)),
                                    random)
                                .add(before, after)));
  }

  private static Map<Series, HarnessBuild.Listed> bySeries(HarnessBuild side) {
    Map<Series, HarnessBuild.Listed> all = new LinkedHashMap<>();
    side.benchmarks().forEach(listed -> all.put(listed.series(), listed));
    return all;
  }
}
