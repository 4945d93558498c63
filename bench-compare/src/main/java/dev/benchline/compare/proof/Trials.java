package dev.benchline.compare.proof;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Doubles;
import dev.benchline.compare.paired.Interval;
import dev.benchline.compare.paired.PairedRule;
import dev.benchline.compare.paired.PairedTest;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Words;
import dev.benchline.core.pair.Experiment;
import dev.benchline.core.pair.Part;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;

/** Builds and measures the trials for one regression, within a limit of time. */
final class Trials {
  /** The search only steers, so it may look early and often. */
  private static final ImmutableSet<Integer> SEARCH_LOOKS = ImmutableSet.of(8, 12, 20, 40, 80, 160);

  private static final double SEARCH_ALPHA = 0.01;

  private static final ImmutableSet<Integer> SHARE_LOOKS = ImmutableSet.of(20, 40, 80, 160, 320);

  /** The two intervals at each of those looks share 2%. */
  private static final double SHARE_ALPHA = 0.002;

  private static final double NARROW = 0.25;
  private static final double LEAST_PROVED = 0.5;
  private static final double WIDEST_SHOWN = 99;
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** The limit has passed. */
  static final class OutOfTime extends RuntimeException {}

  /**
   * A share of what was lost, with its interval.
   *
   * @param rest how the trial differs from the base
   */
  record Confirmed(double share, double low, double high, Interval rest) {}

  private final Comparison row;
  private final Experiment experiment;
  private final boolean resultsDiffer;
  private final Duration limit;
  private final Stopwatch watch = Stopwatch.createStarted();
  private final Set<Set<Part>> built = new HashSet<>();
  private String latest = "";

  Trials(Comparison row, Experiment experiment, boolean resultsDiffer, Duration limit) {
    this.row = row;
    this.experiment = experiment;
    this.resultsDiffer = resultsDiffer;
    this.limit = limit;
  }

  int builds() {
    return built.size();
  }

  /** What the last trial showed, for people. */
  String latest() {
    return latest;
  }

  /** For this many more trials, or until the limit. */
  Duration timeFor(int more) {
    return Comparators.max(
        Duration.ZERO,
        Comparators.min(
            limit.minus(watch.elapsed()),
            watch.elapsed().multipliedBy(more).dividedBy(Math.max(1, builds()))));
  }

  /** The clock stands still while other regressions are looked into. */
  void pause() {
    watch.stop();
  }

  void resume() {
    watch.start();
  }

  private Experiment.Trial undo(Set<Part> parts, boolean clean) {
    requireTime();
    built.add(parts);
    return experiment.undo(parts, clean);
  }

  private void requireTime() {
    if (watch.elapsed().compareTo(limit) > 0) {
      throw new OutOfTime();
    }
  }

  private double next(Gauge gauge) throws Gauge.Failed {
    requireTime();
    return gauge.next();
  }

  Recovery measure(Set<Part> parts) {
    try (Gauge gauge = Gauge.of(row, undo(parts, false), true, resultsDiffer)) {
      double share =
          share(
              gauge.exact().isPresent() ? gauge.exact().get().estimate() : roughly(gauge),
              Gauge.lost(row));
      latest =
          gauge.exact().isPresent() && share == 0
              ? "changes nothing"
              : "gives back " + Words.percent(Math.max(0, share));
      return Recovery.of(share);
    } catch (Gauge.Failed e) {
      latest = "says nothing (" + e.getMessage() + ")";
      return Recovery.UNKNOWN;
    }
  }

  private double roughly(Gauge gauge) throws Gauge.Failed {
    List<Double> gains = new ArrayList<>();
    Stopwatch spent = Stopwatch.createStarted();
    while (true) {
      gains.add(next(gauge));
      if (SEARCH_LOOKS.contains(gains.size())) {
        Interval gain = Interval.of(Doubles.toArray(gains), SEARCH_ALPHA);
        if (Recovery.of(share(gain.low(), Gauge.lost(row)))
                == Recovery.of(share(gain.high(), Gauge.lost(row)))
            || gains.size() == Collections.max(SEARCH_LOOKS)
            || spent.elapsed().compareTo(PATIENCE) > 0) {
          return gain.estimate();
        }
      }
    }
  }

  private static double share(double gained, double lost) {
    return lost <= 0
        ? WIDEST_SHOWN
        : Math.min(WIDEST_SHOWN, Math.expm1(-gained) / Math.expm1(-lost));
  }

  /**
   * Tests one set by the rule of a verdict, on a clean build and fresh pairs. Empty unless it
   * surely gives back most.
   */
  Optional<Confirmed> confirm(Set<Part> parts) {
    Experiment.Trial trial = undo(parts, true);
    try (Gauge ofGain = Gauge.of(row, trial, true, resultsDiffer)) {
      List<Double> gains = new ArrayList<>();
      return isGain(ofGain, gains)
          ? Optional.of(size(ofGain, gains, trial)).filter(found -> found.low > LEAST_PROVED)
          : Optional.empty();
    } catch (Gauge.Failed e) {
      return Optional.empty();
    }
  }

  private boolean isGain(Gauge gauge, List<Double> gains) throws Gauge.Failed {
    if (gauge.exact().isPresent()) {
      return gauge.exact().get().estimate() > 0;
    }
    PairedTest test =
        new PairedTest(
            PairedRule.DEFAULT.withThreshold(Math.expm1(Math.min(0.01, Gauge.lost(row) / 2))));
    while (!test.isDecided()) {
      double gain = next(gauge);
      gains.add(gain);
      test.add(gain);
    }
    return test.decision().verdict() == Verdict.REGRESSED;
  }

  /** What was lost is measured anew too, as the gain and the rest together. */
  private Confirmed size(Gauge ofGain, List<Double> gains, Experiment.Trial trial)
      throws Gauge.Failed {
    try (Gauge ofRest = Gauge.of(row, trial, false, resultsDiffer)) {
      List<Double> rests = new ArrayList<>();
      Stopwatch spent = Stopwatch.createStarted();
      for (int pairs : SHARE_LOOKS) {
        Confirmed found = confirmed(interval(ofGain, gains, pairs), interval(ofRest, rests, pairs));
        boolean isDecided = found.low > LEAST_PROVED || found.high < LEAST_PROVED;
        if (pairs == Collections.max(SHARE_LOOKS)
            || (isDecided
                && (found.high - found.low < NARROW
                    || spent.elapsed().multipliedBy(2).compareTo(PATIENCE) > 0))) {
          return found;
        }
      }
      throw new AssertionError();
    }
  }

  private Interval interval(Gauge gauge, List<Double> readings, int pairs) throws Gauge.Failed {
    while (gauge.exact().isEmpty() && readings.size() < pairs) {
      readings.add(next(gauge));
    }
    return gauge.exact().orElseGet(() -> Interval.of(Doubles.toArray(readings), SHARE_ALPHA));
  }

  private static Confirmed confirmed(Interval gain, Interval rest) {
    DoubleSummaryStatistics corners =
        DoubleStream.of(gain.low(), gain.high())
            .flatMap(
                gained ->
                    DoubleStream.of(rest.low(), rest.high())
                        .map(left -> share(gained, gained + left)))
            .summaryStatistics();
    return new Confirmed(
        share(gain.estimate(), gain.estimate() + rest.estimate()),
        corners.getMin(),
        corners.getMax(),
        rest);
  }
}
