package dev.benchline.runner.harness.cargo;

import dev.benchline.core.JsonFields;
import dev.benchline.core.code.Loop;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.probe.Counting;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An executable of criterion. Before 0.4 it takes only whole seconds for its times. The variables
 * {@code failingOnExit} make a call of {@code exit} fail, since nothing marks the end of its list.
 */
record CriterionTarget(
    String name, Command executable, Map<String, String> failingOnExit, boolean wholeSeconds)
    implements BenchmarkSet {
  /** The share of {@code --profile-time} that criterion's last loop takes, roughly. */
  private static final double PROFILED_SHARE = 0.7;

  private static final Pattern LISTED = Pattern.compile("(?m)^(.*): bench(mark)?$");

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return listed(
        round.run(in(round.newPath("criterion")).with(failingOnExit).then(List.of("--list"))));
  }

  /** libtest lists its benchmarks in the same way. */
  static List<Series> listed(Path output) {
    return LISTED
        .matcher(SourceText.read(output))
        .results()
        .map(line -> BenchmarkSet.series(line.group(1), ""))
        .distinct()
        .toList();
  }

  /** Gives the microseconds of a loop. */
  @Override
  public long calibrate(Series benchmark, Round round) throws BenchmarkFailure {
    return wholeSeconds
        ? 1
        : ShortLoops.lengthFor(
            (long) ShortLoops.SHORT_NANOS / 1000,
            micros -> ShortLoops.best(sample(benchmark, micros, round)));
  }

  @Override
  public List<Measurement> sample(Series benchmark, long micros, Round round)
      throws BenchmarkFailure {
    Path home = round.newPath("criterion");
    round.run(
        in(home)
            .then(
                List.of(
                    "--warm-up-time",
                    wholeSeconds ? "1" : "0.001",
                    "--measurement-time",
                    wholeSeconds ? "1" : BigDecimal.valueOf(10 * micros, 6).toPlainString(),
                    "--sample-size",
                    "10",
                    "--nresamples",
                    "2",
                    "--noplot",
                    "--",
                    SourceSearch.exactly(benchmark.benchmark()))));
    return Stream.of(home)
        .filter(Files::isDirectory)
        .flatMap(folder -> InputPaths.inFolder(folder).stream())
        .filter(file -> file.endsWith("new/sample.json"))
        .limit(1)
        .map(
            file -> {
              JsonFields sample = new InputFile(file).json();
              double[] counts = sample.numbers("iters");
              double[] nanos = sample.numbers("times");
              Arrays.setAll(nanos, i -> nanos[i] / counts[i]);
              // Its loops grow longer one by one, and the first are far shorter than was asked.
              return BenchmarkSet.timing(
                  benchmark, Arrays.copyOfRange(nanos, nanos.length / 3, nanos.length));
            })
        .toList();
  }

  /**
   * With no folder of its own, criterion would ask Cargo for one, and compare with what it finds
   * there.
   */
  private Command in(Path home) {
    return executable.with(
        Map.of("CRITERION_HOME", home.toString(), "CARGO_TARGET_DIR", home.toString()));
  }

  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    long seconds = Math.max(1, time.toSeconds());
    runOnly(benchmark, round, "--profile-time", Long.toString(seconds));
    return new Loop(PROFILED_SHARE * (double) seconds * 1e9, 0);
  }

  @Override
  public Optional<Counting> counting(
      Series benchmark, Function<UnaryOperator<Command>, Round> rounds) {
    return Optional.of(
        new Counting(
            Counting.Way.WITH_SET_UP,
            Optional.empty(),
            (tool, wanted) -> {
              runOnly(benchmark, rounds.apply(tool), "--test");
              return 1;
            }));
  }

  private void runOnly(Series benchmark, Round round, String... options) throws BenchmarkFailure {
    round.run(
        in(round.newPath("criterion"))
            .then(List.of(options))
            .then(List.of("--", SourceSearch.exactly(benchmark.benchmark()))));
  }
}
