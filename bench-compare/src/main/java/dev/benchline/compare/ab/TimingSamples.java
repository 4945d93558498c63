package dev.benchline.compare.ab;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.benchline.compare.paired.ChangeTest;
import dev.benchline.compare.paired.Decision;
import dev.benchline.compare.paired.Interval;
import dev.benchline.compare.paired.RandomOrderTest;
import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Words;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The samples of one timing whose sides have passed their check, and the verdict that they give.
 */
final class TimingSamples {
  /** A smaller share of waiting is no sign of load, and is not worth a word. */
  private static final double NOTABLE_WAIT = 0.05;

  private final PairedBenchmark benchmark;
  private final Measurement base;
  private final Measurement head;
  private final Thresholds.Choice choice;
  private final List<Pair> pairs = new ArrayList<>();
  private final List<Double> waitedShares = new ArrayList<>();
  private ChangeTest test;
  private boolean inRandomOrder;
  private boolean tookTurnsWhole;

  /** Takes what each side gave when it was checked. */
  TimingSamples(
      PairedBenchmark benchmark, Measurement base, Measurement head, Thresholds.Choice choice) {
    this.benchmark = benchmark;
    this.base = base;
    this.head = head;
    this.choice = choice;
    this.test = testFrom(Samples.of(base.median().orElseThrow()), choice);
    // One run of each side is a rough guide, so it must show twice what is worth trying.
    this.inRandomOrder =
        test.isWorthTryingApart(logRatio(base, head) / 2)
            && benchmark.sampleInRandomOrder(RandomOrderTest.RUNS);
  }

  /** A threshold may be an amount, which is a share only of a known time. */
  private static ChangeTest testFrom(Samples ofBase, Thresholds.Choice choice) {
    double nanos = ofBase.median() > 0 ? ofBase.median() : ofBase.tickNanos();
    return new ChangeTest(choice.threshold().allowedFrom(nanos) / nanos);
  }

  /** A time of 0 counts as 1. */
  private static double logRatio(Measurement base, Measurement head) {
    return Math.log(
        Math.max(1, head.median().orElseThrow()) / Math.max(1, base.median().orElseThrow()));
  }

  void add(PairedSample sample) {
    Pair pair = sample.timing();
    // The check was disturbed by being watched.
    test = pairs.isEmpty() ? testFrom(pair.base(), choice) : test;
    pairs.add(pair);
    sample.waitedShare().ifPresent(waitedShares::add);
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
  }

  List<Pair> pairs() {
    return pairs;
  }

  ChangeTest test() {
    return test;
  }

  Verdict verdict() {
    return pairs.isEmpty() ? Verdict.INCONCLUSIVE : test.decision().verdict();
  }

  /**
   * Until the next chance of a verdict. A pair takes at least as long as the calls of the check.
   */
  Duration timeLeft(Duration perPair) {
    Duration calls =
        Duration.ofNanos((long) (base.median().orElseThrow() + head.median().orElseThrow()));
    return Comparators.max(calls, perPair).multipliedBy(test.samplesToCome(inRandomOrder));
  }

  /** {@code stop} says why the test was cut short, if it was. */
  Comparison row(List<String> knownCaveats, Optional<String> stop) {
    List<String> caveats = new ArrayList<>(knownCaveats);
    double checked = logRatio(base, head);
    if (pairs.isEmpty()) {
      caveats.add(stop.orElseThrow() + " before the first pair");
      Comparison unjudged =
          new Comparison(base, head, Verdict.INCONCLUSIVE, false, Change.UNKNOWN, "", caveats);
      return test.suspicion(new Interval(checked, checked, checked), 1)
          .map(change -> suspected(unjudged, change, Change.of(Math.exp(checked))))
          .orElse(unjudged);
    }
    Decision decision = test.decision();
    stop.ifPresent(why -> caveats.add(why + " after " + Words.count(pairs.size(), "pair")));
    // The check is one more sample, if it points the same way.
    int samples = pairs.size() + (checked * decision.interval().estimate() > 0 ? 1 : 0);
    Optional<Verdict> suspicion = stop.flatMap(why -> test.suspicion(decision.interval(), samples));
    if (decision.unrepeated() != null && suspicion.isEmpty()) {
      caveats.add(
          "seemed "
              + (decision.unrepeated() == Verdict.REGRESSED ? "slower" : "faster")
              + " at first, but no repeat confirmed it");
    }
    caveats.addAll(caveatsOnTheClock());
    Samples before = pooled(Pair::base);
    // A clock that cannot see a change of a tenth is no evidence that there is none.
    boolean blind =
        !benchmark.averagesLoop()
            && before.median() < 10 * before.tickNanos()
            && decision.verdict() == Verdict.UNCHANGED;
    Comparison row =
        new Comparison(
            withSamples(base, before),
            withSamples(head, pooled(Pair::head)),
            blind ? Verdict.INCONCLUSIVE : decision.verdict(),
            true,
            test.intervalOfTimesApart().orElse(decision.interval()).asChange(),
            choice,
            caveats);
    return suspicion.map(change -> suspected(row, change, row.change())).orElse(row);
  }

  private List<String> caveatsOnTheClock() {
    List<String> caveats = new ArrayList<>();
    if (head.series().isTime() && tookTurnsWhole && !head.series().backend().isEmpty()) {
      caveats.add("whole processes took turns");
    }
    if (isTooShortForTheClock()) {
      caveats.add("too short for the clock");
    }
    double waited = waitedShares.stream().mapToDouble(share -> share).average().orElse(0);
    if (waited >= NOTABLE_WAIT) {
      caveats.add("less the wait for a processor, " + Words.percent(waited) + " of the wall time");
    }
    return caveats;
  }

  private Comparison suspected(Comparison row, Verdict change, Change size) {
    return new Comparison(
            requireNonNull(row.base()),
            requireNonNull(row.head()),
            change,
            false,
            size,
            choice,
            row.caveats())
        .with(Fact.CUT_SHORT);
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
}
