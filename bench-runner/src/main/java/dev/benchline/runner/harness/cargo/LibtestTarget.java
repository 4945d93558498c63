package dev.benchline.runner.harness.cargo;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Round;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An executable of Rust's own harness, which cannot be told how long to measure. */
record LibtestTarget(String name, Command executable) implements BenchmarkSet {
  private static final Pattern RESULT = Pattern.compile("bench: +([\\d,.]+) ns/iter");

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return CriterionTarget.listed(round.run(executable.then(List.of("--list"))));
  }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    Matcher result =
        RESULT.matcher(
            SourceText.read(round.run(executable.then(List.of("--exact", benchmark.benchmark())))));
    return List.of(
        result.find()
            ? BenchmarkSet.timing(benchmark, Double.parseDouble(result.group(1).replace(",", "")))
            : BenchmarkSet.timing(benchmark, 0).with(new Outcome.Skipped("it is ignored")));
  }
}
