package dev.benchline.compare.ab;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Threshold;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Executor;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Glob;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.Experiment;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.pair.StoppingRule;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import dev.benchline.core.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbComparerTest {
  private final List<PairedBenchmark> benchmarks = new ArrayList<>();
  private final AbOptions options = new AbOptions();
  private long nowNanos;

  /** Gives the same pair again and again, each of which costs a second. */
  private final class TestingBenchmark implements PairedBenchmark {
    private final String name;
    private final double baseNanos;
    private final double headNanos;
    boolean identical;
    int pairsBeforeFailing = Integer.MAX_VALUE;

    TestingBenchmark(String name, double baseNanos, double headNanos) {
      this.name = name;
      this.baseNanos = baseNanos;
      this.headNanos = headNanos;
      benchmarks.add(this);
    }

    @Override
    public Series series() {
      return Fixtures.series(name);
    }

    @Override
    public List<String> selection() {
      return List.of(name, "--dataset", "it's");
    }

    @Override
    public Check check() {
      return new Check(side(baseNanos), side(headNanos), identical, List.of());
    }

    private List<Measurement> side(double nanos) {
      return List.of(
          Fixtures.timing(name, nanos), Fixtures.figure(name, "memory.host", Unit.BYTES, nanos));
    }

    @Override
    public void sample(StoppingRule<PairedSample> rule) throws SideFailed {
      long start = nowNanos;
      PairedSample sample;
      do {
        sample = PairedSample.of(nextPair());
      } while (!rule.isDoneAfter(sample, Duration.ofNanos(nowNanos - start)));
    }

    private Pair nextPair() throws SideFailed {
      if (pairsBeforeFailing-- == 0) {
        throw new SideFailed(false, new Outcome.Failed(Outcome.Cause.CRASH, "it died"));
      }
      nowNanos += 1_000_000_000;
      return new Pair(
          true, true, Samples.of(baseNanos, baseNanos), Samples.of(headNanos, headNanos));
    }
  }

  private AbResult compare() {
    Ticker ticker =
        new Ticker() {
          @Override
          public long read() {
            return nowNanos;
          }
        };
    return new AbComparer(options, Progress.SILENT)
        .compare(
            new TestingSides(Fixtures.runOf("base"), Fixtures.runOf("head"), benchmarks, ticker));
  }

  private record TestingSides(Run base, Run head, List<PairedBenchmark> benchmarks, Ticker ticker)
      implements Sides {
    @Override
    public void abort() {}

    @Override
    public Redaction redaction() {
      return new Redaction();
    }

    @Override
    public Executor.Alarm stopAfter(Duration budget) {
      return () -> {};
    }

    @Override
    public Optional<Experiment> experiment(Series series) {
      return Optional.empty();
    }
  }

  private static List<String> verdicts(AbResult result) {
    return result.comparisons().rows().stream()
        .map(row -> row.series().benchmark() + " " + row.series().metric() + " " + row.verdict())
        .toList();
  }

  @Test
  void aSideThatFailsLateIsFailedHoweverFastItWas() {
    new TestingBenchmark("a", 2e6, 1e6).pairsBeforeFailing = 15;
    new TestingBenchmark("b", 1e6, 1.1e6).identical = false;

    assertThat(verdicts(compare()))
        .containsExactly("a time failed", "b memory.host regressed", "b time regressed");
  }

  @Test
  void identicalSidesAreNotMeasuredUnlessAsked() {
    new TestingBenchmark("a", 1e6, 1e6).identical = true;

    assertThat(verdicts(compare())).contains("a time unchanged");
    assertThat(nowNanos).isZero();
    options.measureIdentical(true);
    assertThat(compare().trails().get(Fixtures.series("a")).pairs()).hasSize(10);
  }

  @Test
  void aBudgetGoesToTheNearestVerdictAndAnUnrepeatedChangeIsSuspected() {
    new TestingBenchmark("a", 1e6, 1.04e6).identical = false;
    new TestingBenchmark("b", 1e6, 1.04e6).identical = false;
    options.budget(Duration.ofSeconds(30));

    AbResult result = compare();

    assertThat(result.comparisons().rows())
        .filteredOn(row -> row.series().isTime())
        .allMatch(row -> row.verdict() == Verdict.REGRESSED && row.change().low() > 1.03)
        .map(Comparison::confirmed)
        .containsExactly(true, false);
    assertThat(result.comparisons().incomplete()).isTrue();
  }

  @Test
  void anAbsoluteThresholdAppliesToPairs() {
    new TestingBenchmark("a", 1e6, 1.04e6).identical = false;
    options.thresholds(
        new Thresholds(
            List.of(new Thresholds.Rule(Glob.ANY, Glob.ANY, Glob.ANY, Threshold.parse("50us")))));

    assertThat(verdicts(compare())).contains("a time unchanged");
  }

  @Test
  void aClockThatSeesNothingDoesNotVouchForNoChange() {
    new TestingBenchmark("a", 0, 0).identical = false;

    AbResult result = compare();

    assertThat(verdicts(result)).contains("a time inconclusive");
    assertThat(result.comparisons().warnings())
        .singleElement()
        .asString()
        .contains("too short for the clock");
  }

  @Test
  void aSavedResultReadsBackWhole(@TempDir Path folder) {
    new TestingBenchmark("a", 1e6, 1.1e6).identical = false;
    new TestingBenchmark("b", 1e6, 1e6).pairsBeforeFailing = 1;
    AbResult result = compare();
    AbFile.keep(result, new Store(folder));

    assertThat(AbFile.find(result.id(), new Store(folder))).contains(result);
    assertThat(result.trails().get(Fixtures.series("a")).command())
        .isEqualTo("benchline ab a --dataset 'it'\\''s'");
  }
}
