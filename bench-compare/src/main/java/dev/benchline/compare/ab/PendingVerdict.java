package dev.benchline.compare.ab;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import dev.benchline.compare.paired.ChangeTest;
import dev.benchline.compare.paired.Decision;
import dev.benchline.compare.paired.Interval;
import dev.benchline.compare.paired.PairedRule;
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
import dev.benchline.core.Words;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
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

  /** A smaller share of waiting is no sign of load, and is not worth a word. */
  private static final double NOTABLE_WAIT = 0.05;

  private final PairedBenchmark benchmark;
  private final AbOptions options;
  private final Ticker ticker;
  private final List<Pair> pairs = new ArrayList<>();
  private final List<SecondaryMetric> secondaries = new ArrayList<>();
  private PairedBenchmark.@Nullable Check check;
  private @Nullable Measurement base;
  private @Nullable Measurement head;
  private final List<Double> waitedShares = new ArrayList<>();
  private @Nullable ChangeTest test;
  private boolean inRandomOrder;
  private boolean tookTurnsWhole;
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

  void tell(Progress progress) {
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
    Duration calls = Duration.ofNanos(bothRan() ? (long) (checked(base) + checked(head)) : 0);
    return Comparators.max(calls, spent.dividedBy(pairs.size() + 1L))
        .multipliedBy(
            test == null
                ? PairedRule.DEFAULT.looks().get(0).pairs()
                : test.samplesToCome(inRandomOrder));
  }

  private static double checked(@Nullable Measurement side) {
    return requireNonNull(side).median().orElseThrow();
  }

  /** As ln(new / base). A time of 0 counts as 1. */
  private double ratioOfTheCheck() {
    return Math.log(Math.max(1, checked(head)) / Math.max(1, checked(base)));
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

    // One run of each side is a rough guide, so it must show twice what is worth trying.
    inRandomOrder =
        testFrom(Samples.of(checked(base))).isWorthTryingApart(ratioOfTheCheck() / 2)
            && benchmark.sampleInRandomOrder(RandomOrderTest.RUNS);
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
    Pair pair = sample.timing();
    pairs.add(pair);
    sample.waitedShare().ifPresent(waitedShares::add);
    test = test == null ? testFrom(pair.base()) : test;
    if (sample.inRandomOrder()) {
      test.addApart(
          Math.max(1, pair.base().median()), Math.max(1, pair.head().median()), pair.logRatio());
    } else {
      test.addPair(pair.logRatio());
      tookTurnsWhole |= !pair.alternating();
    }
    boolean haveOneClock = waitedShares.isEmpty() || waitedShares.size() == pairs.size();
    inRandomOrder = sample.inRandomOrder() && haveOneClock && test.wantsRunsApart();
    if (!inRandomOrder) {
      benchmark.sampleInPairs();
    }
    PairedTest paired = test.paired();
    spentInPass = paired.pairsInPass() == 0 ? Duration.ZERO : spentInPass;
    timed =
        test.isDecided()
            || (paired.hasJustLooked()
                && paired.pairsInPass() >= BASIC_PAIRS
                && spentInPass.compareTo(PATIENCE) > 0);
  }

  /** A threshold may be an amount, which is a share only of a known time. */
  private ChangeTest testFrom(Samples ofBase) {
    double nanos = ofBase.median() > 0 ? ofBase.median() : ofBase.tickNanos();
    return new ChangeTest(choice().threshold().allowedFrom(nanos) / nanos);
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
    if (test != null) {
      return measured(test, caveats, stop);
    } else if (over) {
      caveats.add("identical, so not measured");
      return new Comparison(
          base, head, Verdict.UNCHANGED, true, new Change(1, 1, 1), choice(), caveats);
    }
    caveats.add(stop + " before the first pair");
    double seen = ratioOfTheCheck();
    Comparison unjudged =
        new Comparison(base, head, Verdict.INCONCLUSIVE, false, Change.UNKNOWN, "", caveats);
    return testFrom(Samples.of(checked(base)))
        .suspicion(new Interval(seen, seen, seen), 1)
        .map(change -> suspected(unjudged, change, Change.of(Math.exp(seen))))
        .orElse(unjudged);
  }

  private Comparison suspected(Comparison row, Verdict change, Change size) {
    return new Comparison(
            requireNonNull(row.base()),
            requireNonNull(row.head()),
            change,
            false,
            size,
            choice(),
            row.caveats())
        .with(Fact.CUT_SHORT);
  }

  private String caveatOn(PairedBenchmark.Difference difference) {
    String allowed =
        (difference.isResult() ? "the result differs from the base's" : "it prints something else")
            + ", as is allowed";
    return (options.allowDifferentResults ? allowed : whyNoGainCounts())
        + (difference.isResult() ? "" : ": " + difference.text());
  }

  private Comparison measured(ChangeTest test, List<String> caveats, String stop) {
    Decision decision = test.decision();
    if (!timed) {
      caveats.add(stop + " after " + Words.count(pairs.size(), "pair"));
    }
    // The check is one more sample, if it points the same way.
    int samples = pairs.size() + (ratioOfTheCheck() * decision.interval().estimate() > 0 ? 1 : 0);
    Optional<Verdict> suspicion =
        timed ? Optional.empty() : test.suspicion(decision.interval(), samples);
    if (decision.unrepeated() != null && suspicion.isEmpty()) {
      caveats.add(
          "seemed "
              + (decision.unrepeated() == Verdict.REGRESSED ? "slower" : "faster")
              + " at first, but no repeat confirmed it");
    }
    if (series().isTime() && tookTurnsWhole && !series().backend().isEmpty()) {
      caveats.add("whole processes took turns");
    }
    Samples before = pooled(Pair::base);
    // A clock that cannot see a change of a tenth is no evidence that there is none.
    boolean blind =
        !benchmark.averagesLoop()
            && before.median() < 10 * before.tickNanos()
            && decision.verdict() == Verdict.UNCHANGED;
    if (isTooShortForTheClock()) {
      caveats.add("too short for the clock");
    }
    double waited = waitedShares.stream().mapToDouble(share -> share).average().orElse(0);
    if (waited >= NOTABLE_WAIT) {
      caveats.add(
          "less the wait for a processor, " + Math.round(100 * waited) + "% of the wall time");
    }
    Comparison row =
        new Comparison(
            withSamples(requireNonNull(base), before),
            withSamples(requireNonNull(head), pooled(Pair::head)),
            blind ? Verdict.INCONCLUSIVE : decision.verdict(),
            true,
            test.intervalOfTimesApart().orElse(decision.interval()).asChange(),
            choice(),
            caveats);
    return suspicion.map(change -> suspected(row, change, row.change())).orElse(row);
  }

  private Measurement withSamples(Measurement side, Samples samples) {
    return side.with(new Outcome.Measured(samples))
        .withClock(waitedShares.isEmpty() ? side.clock() : Measurement.Clock.HOST_LESS_WAIT);
  }

  /**
   * Under a hundred ticks of a microsecond clock, or under what reading a finer one costs ten times
   * over.
   */
  boolean isTooShortForTheClock() {
    if (pairs.isEmpty() || benchmark.averagesLoop()) {
      return false;
    }
    Samples before = pooled(Pair::base);
    return before.median() < 100 * Math.max(before.tickNanos(), 3);
  }

  private Samples pooled(Function<Pair, Samples> side) {
    return Samples.concat(pairs.stream().map(side).toList());
  }

  /** The exact metrics that the check gave besides the timing, where both sides ran. */
  List<Measurement> otherMetrics(Function<PairedBenchmark.Check, List<Measurement>> side) {
    return check == null || !bothRan()
        ? List.of()
        : side.apply(check).stream().skip(1).filter(figure -> figure.unit().isExact()).toList();
  }

  Stream<Comparison> noisyMetrics() {
    Verdict ofTime = test == null ? Verdict.INCONCLUSIVE : test.decision().verdict();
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
    return new AbResult.Trail(pairs, spent, ShellWords.join(words));
  }
}
