package dev.benchline.runner.harness.go;

import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.backend.Command;
import com.google.common.primitives.Doubles;
import dev.benchline.core.tool.go.GoResults;
import dev.benchline.core.plugin.InputFile;
import java.util.List;
import java.util.Map;
import dev.benchline.core.result.Measurement;
import java.nio.file.Path;
import dev.benchline.runner.harness.Round;
import dev.benchline.core.result.Series;
import dev.benchline.runner.harness.SourceSearch;
import com.google.common.base.Splitter;
import static java.util.stream.Collectors.joining;

/** One {@code Benchmark} function, with its sub-benchmarks. */
record GoFunction(String inPackage, String function, Command executable, int processors) implements BenchmarkSet {
  private static final double LOOP_NANOS = 2e6;
  private static final int LOOPS = 3;

  /** A loop that allocates less never meets the collector, whose work is part of the cost. */
  private static final double COLLECTED_BYTES = 16 << 20;

  private static final double LONGEST_FOR_COLLECTING = 50e6;

  /** Set-up inside the timing is to be this small a part of a loop, as it is of the loop of {@code go test}, which lasts a second. */
  private static final double SET_UP_SHARE = 0.02;

  private static final double LONGEST_LOOP_NANOS = 1e9;
  private static final long MOST_ITERATIONS = 1_000_000_000;

  @Override public String name() { return function + " " + inPackage; }

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return run(function, 1, 1, round).stream().map(Measurement::series).filter(Series::isTime).toList();
  }

  @Override
  public long calibrate(Series benchmark, Round round) throws BenchmarkFailure {
    double first = figure(run(benchmark.benchmark(), 1, 2, round), Series.TIME);
    long iterations = 1;
    double nanos = first;
    double wanted = LOOP_NANOS;
    while (nanos > 0 && iterations < MOST_ITERATIONS && (iterations * nanos < wanted || (iterations == 1 && nanos < LONGEST_LOOP_NANOS / 4))) {
      iterations = (long) Doubles.constrainToRange(1.2 * wanted / nanos, iterations + 1.0, MOST_ITERATIONS);
      List<Measurement> loop = run(benchmark.benchmark(), iterations, 1, round);
      nanos = figure(loop, Series.TIME);
      double bytes = figure(loop, "B/op");
      double collecting = bytes > 0 && COLLECTED_BYTES / bytes * nanos < LONGEST_FOR_COLLECTING ? COLLECTED_BYTES / bytes * nanos : 0;
      // A first iteration that is a little slower is only cold.
      double setUp = first > 1.5 * nanos ? first - nanos : 0;
      wanted = Math.min(LONGEST_LOOP_NANOS, Doubles.max(LOOP_NANOS, collecting, setUp / SET_UP_SHARE));
    }
    return nanos >= wanted ? 1 : iterations;
  }

  private static double figure(List<Measurement> measured, String metric) { return measured.stream().filter(one -> one.series().metric().equals(metric)).flatMapToDouble(one -> one.best().stream()).findAny().orElse(0); }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round) throws BenchmarkFailure {
    return run(benchmark.benchmark(), iterations, iterations == 1 ? 1 : LOOPS, round).stream().filter(one -> one.series().benchmark().equals(benchmark.benchmark())).toList();
  }

  private List<Measurement> run(String name, long iterations, int loops, Round round) throws BenchmarkFailure {
    String pattern = Splitter.on('/').splitToStream(name).map(SourceSearch::exactly).collect(joining("/"));
    Path output = round.run(executable.then(List.of("-test.run=^$", "-test.bench=" + pattern, "-test.benchtime=" + iterations + "x", "-test.count=" + loops, "-test.benchmem", "-test.cpu=" + processors)).with(Map.of("GOMAXPROCS", Integer.toString(processors))));
    return GoResults.read(new InputFile(output), processors).measurements().stream().map(one -> new Measurement(BenchmarkSet.series(one.series().benchmark(), inPackage).withMetric(one.series().metric()), "", one.unit(), one.outcome(), Map.of())).toList();
  }
}
