package dev.benchline.runner.proof;

import com.google.common.base.Suppliers;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.pair.Delta;
import dev.benchline.core.pair.Experiment;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.source.Checkouts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Offers an experiment on each benchmark of two sides. Nothing is copied or built until one is
 * made.
 */
public final class Experiments {
  private final PreparedSuite base;
  private final PreparedSuite head;
  private final JobContext job;
  private final Supplier<TrialBuilds> builds;

  public Experiments(
      Checkouts checkouts, PreparedSuite base, PreparedSuite head, Backends backends) {
    this.base = base;
    this.head = head;
    this.job = head.job();
    this.builds =
        Suppliers.memoize(
            () ->
                whileBuilding(
                    () -> new TrialBuilds(checkouts, base.checkout(), head.checkout(), backends)));
  }

  /** A program's size belongs to no dataset, so its first stands in. */
  public Optional<Experiment> on(Series series) {
    return head.find(series).stream()
        .findFirst()
        .or(
            () ->
                head.benchmarks().stream()
                    .filter(benchmark -> benchmark.isPartOf(series.label()))
                    .flatMap(benchmark -> head.find(benchmark.timings().get(0)).stream())
                    .findFirst())
        .map(OnOneTiming::new);
  }

  private <T> T whileBuilding(Once.Source<T> step) {
    return job.machineLock()
        .whileNotMeasuring(() -> Attempt.of(step))
        .orElse(
            failure -> {
              throw new BenchlineException(failure.message());
            });
  }

  private final class OnOneTiming implements Experiment {
    private final PreparedSuite.Found onHead;
    private PassSwitches switches = PassSwitches.NONE;

    OnOneTiming(PreparedSuite.Found onHead) {
      this.onHead = onHead;
    }

    @Override
    public List<Delta> deltas() {
      return builds.get().deltas();
    }

    @Override
    public List<Delta> passes() {
      Benchmark benchmark = onHead.benchmark();
      switches =
          switch (benchmark.optimiser()) {
            case NONE -> PassSwitches.NONE;
            case XLA ->
                benchmark
                    .inspector(onHead.timing(), "new")
                    .flatMap(side -> side.capture(CompilerCapture.Part.IR))
                    .map(PassSwitches::ofXla)
                    .orElse(PassSwitches.NONE);
            case C_COMPILER ->
                Attempt.of(
                        () ->
                            PassSwitches.ofC(
                                compilerOf(benchmark.variant()), benchmark.variant(), job))
                    .orElse(failure -> PassSwitches.NONE);
          };
      return switches.deltas();
    }

    private String compilerOf(Variant variant) throws BenchmarkFailure {
      String name =
          Stream.of(variant.compiler(), variant.backend())
              .filter(one -> !one.isEmpty())
              .findFirst()
              .orElse(variant.variable("CC").orElse("cc"));
      return job.require(name, variant, "").toString();
    }

    @Override
    public Experiment.TrialBuild undo(Set<Delta> deltas, boolean clean) {
      TrialBuilds builder = builds.get();
      PreparedSuite trial =
          whileBuilding(
              () -> builder.build(onHead.benchmark().selector(), deltas, switches, clean));
      return new Experiment.TrialBuild() {
        @Override
        public Optional<PairedBenchmark> againstNew() {
          return in(trial).map(own -> own.pairedWith(onHead, job));
        }

        @Override
        public Optional<PairedBenchmark> againstBase() {
          return in(base).flatMap(before -> in(trial).map(own -> before.pairedWith(own, job)));
        }

        @Override
        public List<Measurement> figures() {
          return trial.buildFigures();
        }
      };
    }

    private Optional<PreparedSuite.Found> in(PreparedSuite side) {
      return side.find(onHead.timing()).stream().findFirst();
    }

    @Override
    public String patch(Set<Delta> deltas) {
      return builds.get().patch(deltas);
    }
  }
}
