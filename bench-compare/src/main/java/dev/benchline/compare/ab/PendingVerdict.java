package dev.benchline.compare.ab;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import dev.benchline.compare.paired.ChangeTest;
import dev.benchline.compare.paired.PairedTest;
import dev.benchline.compare.paired.RandomOrderTest;
import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Progress;
import dev.benchline.core.ShellWords;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One timing on its way to a verdict: first the check, then a pair at each step. */
final class PendingVerdict {
  /** Past the basic rule's last look, a timing goes on only while it has cost less than this. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final int BASIC_PAIRS = 40;

  private final PairedBenchmark benchmark;
  private final AbOptions options;
  private final Ticker ticker;

  private final List<SecondaryMetric> secondaries = new ArrayList<>();
  private PairedBenchmark.@Nullable Check check;
  private @Nullable Measurement base;
  private @Nullable Measurement head;
  private @Nullable TimingSamples samples;
  private boolean wasPutOff;
  private Duration spent = Duration.ZERO;
  private Duration spentInPass = Duration.ZERO;
  private boolean timed;
  private int extraPairs;
  private boolean over;

  PendingVerdict(PairedBenchmark benchmark, AbOptions options, Ticker ticker) {
    this.ticker = ticker;
    this.benchmark = benchmark;
    this.options = options;
  }

  Series series() {
    return benchmark.series();
  }

  Duration spent() {
    return spent;
  }

  boolean hasSampleReady() {
    return benchmark.hasSampleReady();
  }

  boolean isOver() {
    return over;
  }

  boolean isChecked() {
    return check != null;
  }

  /** Whether its check was stopped for taking too long, and is still to be made. */
  boolean wasPutOff() {
    return wasPutOff && check == null;
  }

  private List<Pair> pairs() {
    return samples == null ? List.of() : samples.pairs();
  }

  void tell(Progress progress) {
    List<Pair> pairs = pairs();
    if (pairs.isEmpty()) {
      progress.working(series().label(), Double.NaN);
    } else {
      progress.estimated(
          series().label(),
          Math.exp(Quantiles.median().compute(Lists.transform(pairs, Pair::logRatio))),
          pairs.size());
    }
  }

  /** Until the next chance of a verdict. A check takes about as long as a pair. */
  Duration timeLeft() {
    return samples == null
        ? spent.multipliedBy(RandomOrderTest.RUNS)
        : samples.timeLeft(spent.dividedBy(pairs().size() + 1L));
  }

  /** {@code checkLimit} is for the first run of each side. */
  void step(@Nullable Duration checkLimit) {
    Stopwatch watch = Stopwatch.createStarted(ticker);
    if (check == null) {
      check =
          checkLimit == null ? benchmark.check() : benchmark.checkWithin(checkLimit).orElse(null);
      wasPutOff = check == null;
      Optional.ofNullable(check).ifPresent(this::begin);
    } else {
      measurePair();
    }
    spent = spent.plus(watch.elapsed());
    if (over) {
      benchmark.finish();
    }
  }

  private void begin(PairedBenchmark.Check check) {
    base = Iterables.getFirst(check.base(), null);
    head = Iterables.getFirst(check.head(), null);
    head = withTimeOut(head);
    over = !bothRan() || (check.identical() && !options.measureIdentical);
    if (over) {
      return;
    }

    samples = new TimingSamples(benchmark, requireNonNull(base), requireNonNull(head), choice());
    for (Measurement after : check.head().subList(1, check.head().size())) {
      check.base().stream()
          .filter(
              before ->
                  !after.unit().isExact()
                      && before.series().metric().equals(after.series().metric())
                      && before.unit().equals(after.unit())
                      && before.median().isPresent()
                      && after.median().isPresent())
          .forEach(
              before ->
                  secondaries.add(
                      new SecondaryMetric(
                          before, after, requireNonNull(base), options.thresholds)));
    }
  }

  /** The rule is done after each pair, so that the timings can take turns. */
  private void measurePair() {
    try {
      benchmark.sample(
          (sample, cost) -> {
            add(sample, cost);
            return true;
          });
    } catch (PairedBenchmark.SideFailed failure) {
      if (failure.isBase()) {
        base = requireNonNull(base).with(failure.outcome());
      } else {
        head = withTimeOut(requireNonNull(head).with(failure.outcome()));
      }
      over = true;
    }
  }

  private void add(PairedSample sample, Duration cost) {
    secondaries.forEach(metric -> metric.add(sample));
    spentInPass = spentInPass.plus(cost);
    if (!timed) {
      time(sample);
    }
    over =
        timed
            && (secondaries.stream().noneMatch(SecondaryMetric::isConfirming)
                || (++extraPairs >= BASIC_PAIRS && spentInPass.compareTo(PATIENCE) > 0));
  }

  private void time(PairedSample sample) {
    requireNonNull(samples).add(sample);
    ChangeTest test = samples.test();
    PairedTest paired = test.paired();
    spentInPass = paired.pairsInPass() == 0 ? Duration.ZERO : spentInPass;
    timed =
        test.isDecided()
            || (paired.hasJustLooked()
                && paired.pairsInPass() >= BASIC_PAIRS
                && spentInPass.compareTo(PATIENCE) > 0);
  }

  private @Nullable Measurement withTimeOut(@Nullable Measurement side) {
    return side != null
            && side.failure()
                .filter(failure -> failure.cause() == Outcome.Cause.TIMEOUT)
                .isPresent()
            && !Double.isNaN(benchmark.timedOutNanos())
        ? side.withDetail(Measurement.AT_LEAST, Long.toString((long) benchmark.timedOutNanos()))
        : side;
  }

  /** Empty also if the sides are meant to differ. */
  Optional<PairedBenchmark.Difference> difference() {
    return Optional.ofNullable(check)
        .filter(unused -> !options.allowDifferentResults)
        .flatMap(PairedBenchmark.Check::difference);
  }

  String whyNoGainCounts() {
    return (difference().orElseThrow().isResult()
            ? "the result differs"
            : "it prints something else")
        + ", so no gain counts";
  }

  /** The failure that stands for results that differ. */
  Optional<Comparison> resultDifference() {
    return difference()
        .filter(PairedBenchmark.Difference::isResult)
        .map(PairedBenchmark.Difference::text)
        .map(
            difference -> {
              Outcome failure =
                  new Outcome.Failed(
                      Outcome.Cause.WRONG_OUTPUT,
                      "the result differs from the base's: "
                          + difference
                          + "\nIf that is meant, give --allow-different-results");
              return new Comparison(
                  null,
                  new Measurement(
                      series().withMetric(Series.RESULT),
                      requireNonNull(head).machine(),
                      Unit.COUNT,
                      failure,
                      Map.of()),
                  Verdict.FAILED,
                  true,
                  Change.UNKNOWN,
                  "",
                  List.of());
            });
  }

  private boolean bothRan() {
    return base != null && head != null && base.median().isPresent() && head.median().isPresent();
  }

  private Thresholds.Choice choice() {
    return options.thresholds.choose(series(), Unit.NANOSECONDS, true);
  }

  /** {@code stop} says why a test that is not over was cut short. */
  Comparison timing(String stop) {
    Comparison row = judged(stop);
    return check != null && check.difference().isPresent() ? row.with(Fact.RESULT_DIFFERS) : row;
  }

  private Comparison judged(String stop) {
    if (check == null) {
      Measurement skipped =
          new Measurement(series(), "", Unit.NANOSECONDS, new Outcome.Skipped(stop), Map.of());
      return new Comparison(
          skipped,
          skipped,
          Verdict.INCONCLUSIVE,
          false,
          Change.UNKNOWN,
          "",
          List.of(stop + " before it was run"));
    } else if (!bothRan()) {
      return new Comparer().compare(base, head).withCaveats(Comparer.notes(base, head));
    }
    List<String> caveats = new ArrayList<>(check.warnings());
    caveats.addAll(Comparer.notes(base, head));
    caveats.addAll(benchmark.notes());
    check.difference().map(this::caveatOn).ifPresent(caveats::add);
    if (!requireNonNull(base)
        .detail(Measurement.WORKLOAD)
        .equals(requireNonNull(head).detail(Measurement.WORKLOAD))) {
      caveats.add(Comparer.EDITED);
    }
    if (samples != null) {
      return samples.row(caveats, timed ? Optional.empty() : Optional.of(stop));
    }
    caveats.add("identical, so not measured");
    return new Comparison(
        base, head, Verdict.UNCHANGED, true, new Change(1, 1, 1), choice(), caveats);
  }

  private String caveatOn(PairedBenchmark.Difference difference) {
    String allowed =
        (difference.isResult() ? "the result differs from the base's" : "it prints something else")
            + ", as is allowed";
    return (options.allowDifferentResults ? allowed : whyNoGainCounts())
        + (difference.isResult() ? "" : ": " + difference.text());
  }

  boolean isTooShortForTheClock() {
    return samples != null && samples.isTooShortForTheClock();
  }

  /** The exact metrics that the check gave besides the timing, where both sides ran. */
  List<Measurement> otherMetrics(Function<PairedBenchmark.Check, List<Measurement>> side) {
    return check == null || !bothRan()
        ? List.of()
        : side.apply(check).stream().skip(1).filter(figure -> figure.unit().isExact()).toList();
  }

  Stream<Comparison> noisyMetrics() {
    Verdict ofTime = samples == null ? Verdict.INCONCLUSIVE : samples.verdict();
    return secondaries.stream()
        .filter(unused -> bothRan())
        .flatMap(metric -> metric.row(ofTime).stream());
  }

  List<String> warnings() {
    return check == null ? List.of() : check.warnings();
  }

  AbResult.Trail trail() {
    List<String> words = new ArrayList<>(List.of("benchline", options.command));
    words.addAll(benchmark.selection());
    words.addAll(options.commandOptions);
    return new AbResult.Trail(pairs(), spent, ShellWords.join(words));
  }
}
