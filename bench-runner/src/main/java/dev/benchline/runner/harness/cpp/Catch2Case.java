package dev.benchline.runner.harness.cpp;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.benchline.core.code.Loop;
import dev.benchline.core.importer.Namesakes;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.tool.catch2.Catch2Report;
import dev.benchline.core.tool.catch2.Catch2Results;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.harness.Pace;
import dev.benchline.runner.harness.PacedSet;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One test case of Catch2. Its benchmarks cannot be run apart, and have one pace, whose iterations
 * are Catch2's samples.
 */
final class Catch2Case implements PacedSet {
  private static final double WARM_UP_NANOS = 2e6;

  /** What all its benchmarks together may take, so that the fastest gets a long loop. */
  private static final double LONGEST_NANOS = 100e6;

  /** Catch2 aims at a thousand steps of the clock for a sample, which is always more than this. */
  private static final double SHORTEST_SAMPLE_NANOS = 5e3;

  /**
   * Catch2 gives only the mean of its samples. They must be few for most processes to escape an
   * interrupt.
   */
  private static final double BRIEF_NANOS = 40e3;

  private static final double LONG_NANOS = ShortLoops.LONGER * ShortLoops.SHORT_NANOS;

  /** Catch2's own default. */
  private static final double LONG_WARM_UP_NANOS = 100e6;

  private final String testCase;
  private final String program;
  private final Command executable;
  private final Command own;
  private final boolean isMeantAsBenchmark;
  private final HarnessSide side;
  private Map<Series, Result> first = Map.of();
  private @Nullable Pace pace;

  /** {@code sampleNanos} is the time of one of Catch2's own samples. */
  private record Result(double nanos, double sampleNanos, int namesakes) {}

  /** {@code own} is {@code executable} with nothing preloaded. */
  Catch2Case(
      String testCase,
      String program,
      Command executable,
      Command own,
      boolean isMeantAsBenchmark,
      HarnessSide side) {
    this.testCase = testCase;
    this.program = program;
    this.executable = executable;
    this.own = own;
    this.isMeantAsBenchmark = isMeantAsBenchmark;
    this.side = side;
  }

  @Override
  public String name() {
    return testCase + " in " + program;
  }

  @Override
  public String part() {
    return program;
  }

  @Override
  public boolean sharesProcess() {
    return true;
  }

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    Path output = round.newPath("results.xml");
    try {
      first = run(Pace.of(1, 1), output, round);
    } catch (BenchmarkFailure e) {
      if (isMeantAsBenchmark || SourceSearch.printed(output).contains("<BenchmarkResults")) {
        throw e;
      }
      side.warn(failedEarly('"' + testCase + '"', program));
    }
    return List.copyOf(first.keySet());
  }

  static String failedEarly(String testCases, String program) {
    return "in %s, %s failed before any benchmark; any that come later are left out"
        .formatted(program, testCases);
  }

  @Override
  public Pace pace(Series benchmark, Round round) throws BenchmarkFailure {
    if (pace == null) {
      pace = findPace(round);
    }
    return pace;
  }

  private Pace findPace(Round round) throws BenchmarkFailure {
    // Catch2 sizes its samples by its warm-up, so a slow first call makes them far too short.
    boolean isCold =
        run(Pace.of(3, 1), round).values().stream()
            .anyMatch(one -> one.sampleNanos < SHORTEST_SAMPLE_NANOS);
    DoubleSummaryStatistics samples =
        first.values().stream()
            .mapToDouble(one -> Math.max(one.sampleNanos, SHORTEST_SAMPLE_NANOS))
            .summaryStatistics();
    long most = Math.max(1, (long) (LONGEST_NANOS / samples.getSum()));
    Pace brief =
        Pace.of(Math.min(most, (long) Math.ceil(BRIEF_NANOS / samples.getMin())), 1)
            .withWarmUp(isCold ? LONG_WARM_UP_NANOS : 0);
    long longer = Math.min(most, (long) (LONG_NANOS / samples.getMin())) / brief.iterations();
    Table<Long, Series, Double> fastest = HashBasedTable.create();
    for (int attempt = 0; attempt < 3 && longer > 1; attempt++) {
      for (long length : List.of(brief.iterations(), longer * brief.iterations())) {
        run(brief.withIterations(length), round)
            .forEach(
                (series, result) -> fastest.row(length).merge(series, result.nanos, Math::min));
      }
      if (fastest.columnMap().values().stream()
          .map(Map::values)
          .allMatch(both -> ShortLoops.agree(Collections.min(both), Collections.max(both)))) {
        return brief;
      }
    }
    return brief.withIterations(longer * brief.iterations());
  }

  @Override
  public List<Measurement> sample(Series benchmark, Pace agreed, Round round)
      throws BenchmarkFailure {
    return Stream.ofNullable(
            round.<Map<Series, Result>>once(this, () -> run(agreed, round)).get(benchmark))
        .map(one -> Namesakes.counted(BenchmarkSet.timing(benchmark, one.nanos), one.namesakes))
        .toList();
  }

  /**
   * The test case's other benchmarks take as many samples, so the count also bounds their total
   * time.
   */
  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    double each =
        Math.max(
            first.values().stream().mapToDouble(Result::sampleNanos).sum() / 4,
            Optional.ofNullable(first.get(benchmark)).map(Result::sampleNanos).orElse(0.0));
    long samples = (long) Math.ceil(time.toNanos() / Math.max(each, SHORTEST_SAMPLE_NANOS));
    double[] loops =
        run(Pace.of(samples, 1), round).entrySet().stream()
            .dropWhile(one -> !one.getKey().equals(benchmark))
            .mapToDouble(one -> samples * one.getValue().sampleNanos)
            .toArray();
    return new Loop(
        Arrays.stream(loops).limit(1).sum(),
        Arrays.stream(loops).skip(1).map(nanos -> nanos + WARM_UP_NANOS).sum());
  }

  @Override
  public Optional<OwnCommand> ownCommand(Path results) {
    return first.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new OwnCommand(
                name(),
                own.then(writing(results)),
                List.of(OwnCommand.Output.written(Catch2Results.NAME, results))));
  }

  static List<String> options(long samples, double warmUpNanos, Path report) {
    return Stream.concat(
            Stream.of(
                "--benchmark-samples",
                Long.toString(samples),
                "--benchmark-no-analysis",
                "--benchmark-warmup-time",
                Long.toString(1 + (long) (warmUpNanos / 1e6))),
            writing(report).stream())
        .toList();
  }

  private static List<String> writing(Path report) {
    return List.of("--reporter", "xml", "--out", report.toString());
  }

  static Catch2Report read(Path report) {
    return Files.exists(report)
        ? Catch2Report.read(new InputFile(report))
        : new Catch2Report(List.of(), "there is none");
  }

  private Map<Series, Result> run(Pace length, Round round) throws BenchmarkFailure {
    return run(length, round.newPath("results.xml"), round);
  }

  private Map<Series, Result> run(Pace length, Path output, Round round) throws BenchmarkFailure {
    Optional<BenchmarkFailure> failure =
        round
            .attempt(executable.then(options(length.iterations(), length.warmUpNanos(), output)))
            .failure();
    // Catch2 matches names without regard to case, so it may have run others too.
    Optional<Catch2Report.TestCase> ran =
        read(output).cases().stream().filter(one -> one.name().equals(testCase.strip())).findAny();
    if (failure.isPresent()) {
      Outcome.Failed outcome = failure.get().outcome();
      throw new BenchmarkFailure(
          outcome.cause(),
          (outcome.message() + "\n" + ran.map(Catch2Report.TestCase::complaint).orElse(""))
              .strip());
    }
    Catch2Report.TestCase test =
        ran.orElseThrow(() -> EarlyExit.before("Catch2 finished the test case"));
    Map<Series, Result> results = new LinkedHashMap<>();
    for (Catch2Report.Timing timing : test.timings()) {
      Double mean = timing.statistics().get("mean");
      if (mean == null) {
        // Version 2 passes a test case whose benchmark threw.
        throw new BenchmarkFailure(Outcome.Cause.ERROR, test.complaint());
      }
      results.put(
          timing.series(), new Result(mean, mean * timing.iterations(), timing.namesakes()));
    }
    return results;
  }
}
