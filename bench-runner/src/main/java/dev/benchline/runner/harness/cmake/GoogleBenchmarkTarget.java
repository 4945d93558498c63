package dev.benchline.runner.harness.cmake;

import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.backend.Command;
import dev.benchline.core.tool.googlebenchmark.GoogleBenchmarkResults;
import dev.benchline.core.plugin.InputFile;
import java.util.List;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import java.nio.file.Path;
import dev.benchline.runner.harness.Round;
import dev.benchline.core.result.Series;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.core.suite.SourceText;

/** An executable of Google Benchmark. It finds its own number of iterations, and the loops that it tries on the way warm it up. */
record GoogleBenchmarkTarget(String name, Command executable) implements BenchmarkSet {
  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return SourceText.read(round.run(executable.then(List.of("--benchmark_list_tests=true")))).lines().filter(line -> !line.isBlank()).distinct().map(line -> BenchmarkSet.series(line, "")).toList();
  }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round) throws BenchmarkFailure {
    Path results = round.newPath("results.json");
    // Versions before 1.8 refuse a unit after the time, and later ones only warn of its absence.
    round.run(executable.then(List.of("--benchmark_filter=" + SourceSearch.exactly(benchmark.benchmark()), "--benchmark_min_time=0.002", "--benchmark_repetitions=3", "--benchmark_out=" + results, "--benchmark_out_format=json")));
    if (results.toFile().length() == 0) {
      return List.of(BenchmarkSet.timing(benchmark, 0).with(new Outcome.Skipped("it was listed, and did not run")));
    }
    List<Measurement> read = new GoogleBenchmarkResults().read(new InputFile(results)).get(0).measurements();
    return read.stream().filter(one -> one.series().benchmark().equals(read.get(0).series().benchmark())).toList();
  }
}
