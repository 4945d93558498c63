package dev.benchline.runner.proof;

import com.google.common.base.Suppliers;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.pair.Experiment;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Part;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.c.CCompiler;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.command.Executable;
import dev.benchline.runner.pair.OnePair;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.plan.Checkouts;
import dev.benchline.runner.plan.SuiteSettings;
import dev.benchline.runner.prepare.PreparedSuite;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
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
  private final RandomGenerator random = new SplittableRandom();

  public Experiments(
      SuiteSettings suite,
      Checkouts checkouts,
      PreparedSuite base,
      PreparedSuite head,
      Backends backends) {
    this.base = base;
    this.head = head;
    this.job = head.job();
    this.builds =
        Suppliers.memoize(
            () ->
                whileBuilding(
                    () ->
                        new TrialBuilds(
                            suite, checkouts, base.checkout(), head.checkout(), backends)));
  }

  /** A program's size belongs to no dataset, so its first stands in. */
  public Optional<Experiment> on(Series series) {
    Series timing = series.withMetric(Series.TIME);
    Optional<Case> kernel =
        head.plan().cases().stream()
            .filter(
                one ->
                    one.series().label().equals(series.label())
                        || one.programName().equals(series.label()))
            .findFirst();
    return kernel
        .<Experiment>map(one -> new OfBenchmark(one.series().label(), one.series(), kernel))
        .or(
            () ->
                head.executables().stream()
                    .map(Executable::name)
                    .filter(series.benchmark()::equals)
                    .findFirst()
                    .map(name -> new OfBenchmark(name, timing, kernel)))
        .or(
            () ->
                head.harnesses().stream()
                    .filter(harness -> harness.has(timing))
                    .findFirst()
                    .map(harness -> new OfBenchmark(harness.name(), timing, kernel)));
  }

  private <T> T whileBuilding(Once.Source<T> step) {
    return job.machineLock()
        .whileNotMeasuring(() -> Attempt.of(step))
        .orElse(
            failure -> {
              throw new BenchlineException(failure.message());
            });
  }

  private final class OfBenchmark implements Experiment {
    private final String name;
    private final Series timing;
    private final Optional<Case> kernel;
    private PassSwitches switches = PassSwitches.NONE;

    OfBenchmark(String name, Series timing, Optional<Case> kernel) {
      this.name = name;
      this.timing = timing;
      this.kernel = kernel;
    }

    @Override
    public List<Part> parts() {
      return builds.get().parts();
    }

    @Override
    public List<Part> passes() {
      Variant variant = kernel.map(Case::variant).orElse(head.variants().get(0));
      if (variant.backend().startsWith("jax")) {
        switches =
            new OnePair(base, head, random)
                .of(timing)
                .flatMap(PairedBenchmark::inspectors)
                .flatMap(sides -> sides.head().capture(CompilerCapture.Part.IR))
                .map(PassSwitches::ofXla)
                .orElse(PassSwitches.NONE);
      } else if (kernel.isEmpty()
          || CCompiler.EXTENSIONS.contains(kernel.get().program().extension())) {
        String compiler =
            Stream.of(variant.compiler(), variant.backend())
                .filter(one -> !one.isEmpty())
                .findFirst()
                .orElse(variant.variable("CC").orElse("cc"));
        switches =
            Attempt.of(
                    () ->
                        PassSwitches.ofC(
                            job.require(compiler, variant, "").toString(), variant, job))
                .orElse(failure -> PassSwitches.NONE);
      }
      return switches.parts();
    }

    @Override
    public Experiment.Trial undo(Set<Part> parts, boolean clean) {
      TrialBuilds builder = builds.get();
      PreparedSuite trial = whileBuilding(() -> builder.build(name, parts, switches, clean));
      return new Experiment.Trial() {
        @Override
        public Optional<PairedBenchmark> againstNew() {
          return new OnePair(trial, head, random).of(timing);
        }

        @Override
        public Optional<PairedBenchmark> againstBase() {
          return new OnePair(base, trial, random).of(timing);
        }

        @Override
        public List<Measurement> figures() {
          return trial.plan().cases().stream()
              .flatMap(one -> trial.buildFigures(one).stream())
              .toList();
        }
      };
    }

    @Override
    public String patch(Set<Part> parts) {
      return Attempt.of(() -> builds.get().patch(parts))
          .orElse(
              failure -> {
                throw new BenchlineException(failure.message());
              });
    }
  }
}
