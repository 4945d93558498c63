package dev.benchline.runner.pair;

import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.result.Series;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.prepare.PreparedSuite;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Matches up one benchmark of two prepared suites, and runs no other. */
public record OnePair(PreparedSuite base, PreparedSuite head, RandomGenerator random) {
  /** Empty if a side lacks it. */
  public Optional<PairedBenchmark> of(Series timing) {
    return of(timing, (side, variant) -> true);
  }

  /** Two variants of one benchmark, where both sides are the same suite. */
  public Optional<PairedBenchmark> between(Series before, Series after) {
    return of(before, (isBase, variant) -> variant.equals((isBase ? before : after).variant()));
  }

  private Optional<PairedBenchmark> of(Series timing, BiPredicate<Boolean, String> isMeant) {
    JobContext job = head.job();
    return both(
            side ->
                side.plan().cases().stream()
                    .filter(one -> one.series().label().equals(timing.label())),
            (isBase, one) -> isMeant.test(isBase, one.variant().name()),
            (before, after) ->
                Optional.of(
                    new PairedDataset(
                        new DatasetSide(true, base, before),
                        new DatasetSide(false, head, after),
                        job,
                        new Captures(job),
                        random)))
        .or(
            () ->
                both(
                    side ->
                        side.executables().stream()
                            .filter(one -> one.name().equals(timing.benchmark())),
                    (isBase, one) -> isMeant.test(isBase, one.toolchain().variant()),
                    (before, after) ->
                        new ProcessPairs(before, after, random)
                            .benchmarks().stream()
                                .filter(one -> one.series().label().equals(timing.label()))
                                .findFirst()))
        .or(
            () ->
                both(
                    side -> side.harnesses().stream().filter(harness -> harness.has(timing)),
                    (isBase, one) -> isMeant.test(isBase, one.toolchain().variant()),
                    (before, after) -> new HarnessPairs(before, after, random).only(timing)));
  }

  private <T> Optional<PairedBenchmark> both(
      Function<PreparedSuite, Stream<T>> find,
      BiPredicate<Boolean, T> isMeant,
      BiFunction<T, T, Optional<PairedBenchmark>> pair) {
    return find.apply(base)
        .filter(one -> isMeant.test(true, one))
        .findFirst()
        .flatMap(
            before ->
                find.apply(head)
                    .filter(one -> isMeant.test(false, one))
                    .findFirst()
                    .flatMap(after -> pair.apply(before, after)));
  }
}
