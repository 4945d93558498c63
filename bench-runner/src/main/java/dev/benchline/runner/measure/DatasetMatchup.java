package dev.benchline.runner.measure;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.pair.Matchup;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.Witness;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Data;
import dev.benchline.core.suite.Dataset;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.check.ResultCheck;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One dataset's main timing. Either side may lack the dataset. */
final class DatasetMatchup implements Matchup {
  private final @Nullable Corner base;
  private final @Nullable Corner head;
  private final Workbench bench;
  private final Captures captures;
  private final RandomGenerator random;
  private @Nullable PairTimer timer;

  DatasetMatchup(
      @Nullable Corner base,
      @Nullable Corner head,
      Workbench bench,
      Captures captures,
      RandomGenerator random) {
    this.captures = captures;
    this.base = base;
    this.head = head;
    this.bench = bench;
    this.random = random;
  }

  private Case source() {
    return requireNonNull(head == null ? base : head).source();
  }

  @Override
  public Series series() {
    return source().series();
  }

  @Override
  public List<String> selection() {
    Dataset dataset = source().dataset();
    return List.of(source().program().typed(), "-e", dataset.entry(), "--dataset", dataset.name());
  }

  @Override
  public Check check() {
    Workload before = base == null ? null : base.workload().ifSucceeded().orElse(null);
    Workload after = head == null ? null : head.workload().ifSucceeded().orElse(null);
    if (base == null || head == null || before == null || after == null) {
      return new Check(
          base == null ? List.of() : base.check(bench, null),
          head == null ? List.of() : head.check(bench, null),
          false,
          List.of());
    }
    Check check =
        before.runsTheSameAs(after)
            ? checkIdentical(base, head)
            : checkBoth(base, head, before, after);
    double slower =
        Math.max(
            check.base().get(0).median().orElse(Double.NaN),
            check.head().get(0).median().orElse(Double.NaN));
    timer = Double.isNaN(slower) ? null : new PairTimer(base, head, slower, bench, random);
    return check;
  }

  /** One run speaks for both, unless it fails: the sides may expect different results. */
  private Check checkIdentical(Corner baseSide, Corner headSide) {
    List<Measurement> once = headSide.check(bench, null);
    boolean failed = once.get(0).failure().isPresent();
    return new Check(failed ? baseSide.check(bench, null) : once, once, true, List.of());
  }

  /**
   * Where the test block gives no result, or each side makes its own, the sides check each other.
   */
  private Check checkBoth(Corner baseSide, Corner headSide, Workload before, Workload after) {
    Data expected = after.source().dataset().expected();
    if ((expected != null && !(expected instanceof Data.Reference))
        || !before.input().hash().equals(after.input().hash())) {
      return new Check(baseSide.check(bench, null), headSide.check(bench, null), false, List.of());
    }
    try (Results baseResults = new Results(bench);
        Results headResults = new Results(bench)) {
      List<Measurement> baseCheck = baseSide.check(bench, baseResults.file());
      List<Measurement> headCheck = headSide.check(bench, headResults.file());
      List<String> warnings =
          Attempt.of(
                  () ->
                      ResultCheck.difference(
                          baseResults.values(), headResults.values(), after.tolerance()))
              .ifSucceeded()
              .flatMap(Function.identity())
              .map(difference -> "the result differs from the base's: " + difference)
              .stream()
              .toList();
      return new Check(baseCheck, headCheck, false, warnings);
    }
  }

  @Override
  public Pair nextPair() throws SideFailed {
    return requireNonNull(timer).next();
  }

  @Override
  public Optional<Witness.Both> witnesses() {
    return base == null || head == null
        ? Optional.empty()
        : Optional.of(captures.witnesses(base, head));
  }
}
