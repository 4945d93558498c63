package dev.benchline.runner.benchmark.server;

import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Instance;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Build;
import dev.benchline.runner.plan.Case;
import java.util.List;
import java.util.Optional;

/**
 * The CPU time that compiling one program takes. A sample is one more compile.
 *
 * @param first what the compile that built it took
 */
record CompileBenchmark(Kernels kernels, Case source, Measurement first) implements Benchmark {
  @Override
  public List<String> id() {
    return List.of(source.programName(), "", Series.COMPILE_TIME);
  }

  @Override
  public String selector() {
    return source.series().label();
  }

  @Override
  public boolean isPartOf(String name) {
    return source.programName().equals(name);
  }

  @Override
  public List<Series> timings() {
    return List.of(first.series());
  }

  @Override
  public List<String> selection(Series timing) {
    return List.of(source.program().typed());
  }

  @Override
  public Instance open(Placement placement, Benchmark partner) {
    return new Instance() {
      @Override
      public List<Measurement> sample(Series timing) {
        return List.of(placement.watched() ? first : first.with(compile()));
      }

      @Override
      public Result result(List<Measurement> sampled) {
        return Result.of(sampled);
      }

      @Override
      public void close() {}
    };
  }

  private Outcome compile() {
    return Attempt.<Outcome>of(
            () ->
                new Outcome.Measured(
                    Samples.of(kernels.builder(source).timeCompile(source.program()))))
        .orElse(failure -> failure);
  }

  @Override
  public boolean runsTheSameAs(Benchmark other) {
    return other instanceof CompileBenchmark compile && key().equals(compile.key());
  }

  private Optional<String> key() {
    return kernels.build(source).map(Build::key);
  }

  @Override
  public Optional<SideInspector> inspector(Series timing, String side) {
    return Optional.of(new DatasetInspector(kernels, source, side));
  }

  @Override
  public Variant variant() {
    return source.variant();
  }
}
