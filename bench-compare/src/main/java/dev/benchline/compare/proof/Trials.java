package dev.benchline.compare.proof;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Doubles;
import dev.benchline.compare.paired.Decision;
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
  private static final ImmutableSet<Integer> SEARCH_LOOKS = ImmutableSet.of(5, 8, 12, 20, 40, 80);

  private static final double SEARCH_ALPHA = 0.07;

  private static final ImmutableSet<Integer> REST_LOOKS = ImmutableSet.of(20, 40, 80, 160);
  private static final double REST_ALPHA = 0.0025;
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
    try {
      Optional<Interval> gain = gain(trial);
      return gain.isEmpty()
          ? Optional.empty()
          : Optional.of(against(gain.get(), trial)).filter(found -> found.low > LEAST_PROVED);
    } catch (Gauge.Failed e) {
      return Optional.empty();
    }
  }

  private Optional<Interval> gain(Experiment.Trial trial) throws Gauge.Failed {
    try (Gauge gauge = Gauge.of(row, trial, true, resultsDiffer)) {
      if (gauge.exact().isPresent()) {
        return gauge.exact().filter(gain -> gain.estimate() > 0);
      }
      PairedTest test =
          new PairedTest(
              PairedRule.DEFAULT.withThreshold(Math.expm1(Math.min(0.01, Gauge.lost(row) / 2))));
      while (!test.isDecided()) {
        test.add(next(gauge));
      }
      return Optional.of(test.decision())
          .filter(decision -> decision.verdict() == Verdict.REGRESSED)
          .map(Decision::interval);
    }
  }

  /** What was lost is measured anew too, as the gain and the rest together. */
  private Confirmed against(Interval gain, Experiment.Trial trial) throws Gauge.Failed {
    try (Gauge gauge = Gauge.of(row, trial, false, resultsDiffer)) {
      if (gauge.exact().isPresent()) {
        return confirmed(gain, gauge.exact().get());
      }
      List<Double> rests = new ArrayList<>();
      while (true) {
        rests.add(next(gauge));
        if (REST_LOOKS.contains(rests.size())) {
          Confirmed found = confirmed(gain, Interval.of(Doubles.toArray(rests), REST_ALPHA));
          if (found.low > LEAST_PROVED
              || found.high < LEAST_PROVED
              || rests.size() == Collections.max(REST_LOOKS)) {
            return found;
          }
        }
      }
    }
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
