package dev.benchline.runner.harness.cpp;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.benchline.core.code.Loop;
import dev.benchline.core.importer.Namesakes;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.tool.googlebenchmark.GoogleBenchmarkResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Calibration;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.harness.Pace;
import dev.benchline.runner.harness.PacedSet;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.SharedProcess;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.probe.Counting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An executable of Google Benchmark. */
final class GoogleBenchmarkTarget implements PacedSet {
  /** Long enough that starting and stopping the timer is lost in the loop. */
  private static final double SIMULATED_NANOS = 500e6;

  private static final int MOST_LOOPS = 10;

  /** Each benchmark of a shared process, which is not calibrated, gets a few long loops. */
  private static final Pace SHARED = new Pace(2, 3, 5e6, 1);

  /** A loop whose iterations seem to take less has been optimised away. */
  private static final double LEAST_ITERATION_NANOS = 0.01;

  private final String name;
  private final Command executable;
  private final HarnessSide side;

  /** From version 1.8, and it wins over a time that the source sets. */
  private final boolean takesIterations;

  /** From version 1.7. */
  private final boolean takesWarmUp;

  private final Multiset<String> listed = HashMultiset.create();
  private final SharedProcess<Report> shared = new SharedProcess<>();
  private final Map<Series, UserCounters> counters = new HashMap<>();

  /** What one process gave for one benchmark. {@code iterations} is 0 if it does not say. */
  private record Report(List<Measurement> measured, long iterations, double processNanos) {}

  private GoogleBenchmarkTarget(String name, Command executable, String options, HarnessSide side) {
    this.side = side;
    this.name = name;
    this.executable = executable;
    this.takesIterations = options.contains("<integer>x");
    this.takesWarmUp = options.contains("--benchmark_min_warmup_time");
  }

  static GoogleBenchmarkTarget of(String name, Command executable, HarnessSide side)
      throws BenchmarkFailure {
    // A program with its own main may not pass --help on, and must not then run everything.
    return new GoogleBenchmarkTarget(
        name,
        executable,
        side.tools().observe(executable.then(List.of("--benchmark_list_tests=true", "--help"))),
        side);
  }

  /** It has the library's options if that is static, and else the name of the library. */
  static boolean isIn(Path executable) {
    return Stream.of("benchmark_list_tests", "libbenchmark.so", "libbenchmark_main.so")
        .anyMatch(sign -> Elf.holdsText(executable, sign));
  }

  @Override
  public String name() {
    return name;
  }

  /** What the program also prints when nothing is listed is no part of the list. */
  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    Round.Ended whole = listing(List.of(), round);
    Round.Ended empty = listing(List.of("--benchmark_filter=^$"), round);
    String all = SourceSearch.printed(whole.output());
    String others = SourceSearch.printed(empty.output());
    String lastLine = others.substring(others.lastIndexOf('\n') + 1);
    // Lines are compared without their digits, which may be a time or a seed.
    Set<String> otherLines =
        others.lines().map(line -> line.replaceAll("\\d+", "")).collect(toSet());
    List<String> names =
        all.lines()
            .filter(line -> !line.isBlank() && !otherLines.contains(line.replaceAll("\\d+", "")))
            .map(line -> line.startsWith(lastLine) ? line.substring(lastLine.length()) : line)
            .toList();
    listed.addAll(names);
    List<Series> numbered =
        Namesakes.numbered(names.stream().map(one -> BenchmarkSet.series(one, "")).toList());
    shared.listed(
        this,
        numbered,
        Math.min(whole.nanos(), empty.nanos()) > SharedProcess.SLOW_START_NANOS,
        side);
    return numbered;
  }

  @Override
  public boolean sharesProcess() {
    return shared.isOn();
  }

  private Round.Ended listing(List<String> options, Round round) throws BenchmarkFailure {
    // The framework creates this file before it lists anything.
    Path reached = round.newPath("results.json");
    Round.Ended listing =
        round
            .attempt(
                executable
                    .then(
                        List.of(
                            "--benchmark_list_tests=true",
                            "--benchmark_format=console",
                            "--benchmark_out=" + reached))
                    .then(options))
            .succeeded();
    if (Files.notExists(reached)) {
      throw EarlyExit.before("Google Benchmark listed the benchmarks");
    }
    return listing;
  }

  /** The name that the framework knows it by. */
  private String given(String benchmark) {
    return listed.contains(benchmark) ? benchmark : Namesakes.withoutNumber(benchmark);
  }

  /** A benchmark's name shows what its source has set. */
  private boolean hasItsOwnLength(Series benchmark) {
    return given(benchmark.benchmark()).contains("/iterations:")
        || (!takesIterations && given(benchmark.benchmark()).contains("/min_time:"));
  }

  @Override
  public Pace pace(Series benchmark, Round round) throws BenchmarkFailure {
    if (shared.isOn()) {
      return SHARED;
    } else if (hasItsOwnLength(benchmark)) {
      return Pace.of(1, ShortLoops.count(run(benchmark, Pace.of(1, 1), round).processNanos));
    }
    return Calibration.of(
        pace -> {
          Report report = run(benchmark, pace, round);
          return new Calibration.Trial(times(report), report.processNanos, 0);
        },
        MOST_LOOPS);
  }

  private static List<Double> times(Report report) {
    return report.measured.stream()
        .filter(one -> one.series().isTime())
        .flatMapToDouble(
            one ->
                one.samples()
                    .map(samples -> Arrays.stream(samples.toArray()))
                    .orElseGet(() -> one.median().stream()))
        .boxed()
        .toList();
  }

  @Override
  public List<Measurement> sample(Series benchmark, Pace pace, Round round)
      throws BenchmarkFailure {
    Report report = shared.isOn() ? sampleShared(benchmark, round) : run(benchmark, pace, round);
    if (report.measured.isEmpty()) {
      return List.of(
          BenchmarkSet.timing(benchmark, 0)
              .with(new Outcome.Skipped("it was listed, and did not run")));
    }
    if (!counters.containsKey(benchmark)) {
      counters.put(benchmark, countersOf(benchmark, pace, report, round));
    }
    return requireNonNull(counters.get(benchmark))
        .forEachIteration(report.measured, report.iterations)
        .stream()
        .map(
            one ->
                one.series().isTime()
                    ? Namesakes.counted(one, listed.count(given(benchmark.benchmark())))
                    : one)
        .toList();
  }

  private Report sampleShared(Series benchmark, Round round) throws BenchmarkFailure {
    List<String> options = withWarmUp(forTime(SHARED.loopNanos()));
    Optional<Report> report =
        shared.sample(this, benchmark, round, names -> run(names, options, SHARED.loops(), round));
    return report.isPresent() ? report.get() : run(benchmark, options, SHARED.loops(), round);
  }

  private List<String> withWarmUp(List<String> options) {
    return takesWarmUp
        ? Stream.concat(options.stream(), Stream.of("--benchmark_min_warmup_time=1e-9")).toList()
        : options;
  }

  private UserCounters countersOf(Series benchmark, Pace pace, Report report, Round round)
      throws BenchmarkFailure {
    if (!UserCounters.areIn(report.measured)
        || given(benchmark.benchmark()).contains("/iterations:")) {
      return UserCounters.AS_GIVEN;
    }
    Report longer =
        hasItsOwnLength(benchmark) || report.iterations == 0
            ? report
            : run(
                benchmark,
                new Pace(
                    (pace.loopNanos() < 10e6 ? 16 : 4) * report.iterations,
                    1,
                    ShortLoops.best(report.measured),
                    pace.warmUpNanos()),
                round);
    return UserCounters.of(
        report.measured, longer.measured, (double) longer.iterations / (double) report.iterations);
  }

  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    long iterations = (long) Math.ceil(time.toNanos() / Math.max(iterationNanos, 0.1));
    Report report = run(benchmark, new Pace(iterations, 1, iterationNanos, 0), round);
    return new Loop(Math.max(report.iterations, 1) * ShortLoops.best(report.measured), 0);
  }

  @Override
  public Optional<Counting> counting(
      Series benchmark, Function<UnaryOperator<Command>, Round> rounds) {
    return Optional.of(
        new Counting(
            Counting.Way.WITH_SET_UP,
            Optional.of(
                new Counting.Marks(
                    "_ZN9benchmark5State16StartKeepRunningEv",
                    "_ZN9benchmark5State17FinishKeepRunningEv")),
            (tool, wanted) ->
                Math.max(
                    1,
                    run(
                            benchmark,
                            forTime(wanted == 1 ? 1 : SIMULATED_NANOS),
                            1,
                            rounds.apply(tool))
                        .iterations)));
  }

  @Override
  public Optional<OwnCommand> ownCommand(Path results) {
    return Optional.of(
        new OwnCommand(
            name,
            executable
                .then(writing(results))
                .then(
                    SourceSearch.portable(side.filter())
                        .map(filter -> "--benchmark_filter=" + filter)
                        .stream()
                        .toList()),
            List.of(OwnCommand.Output.written(GoogleBenchmarkResults.NAME, results))));
  }

  /** Versions before 1.8 refuse a unit after the time, and later ones warn of its absence. */
  private List<String> forTime(double nanos) {
    return List.of(
        "--benchmark_min_time=" + Math.max(nanos, 1) / 1e9 + (takesIterations ? "s" : ""));
  }

  private Report run(Series benchmark, Pace pace, Round round) throws BenchmarkFailure {
    // It aims 40% beyond the time that it is given.
    double nanos =
        pace.iterationNanos() < LEAST_ITERATION_NANOS
            ? ShortLoops.SHORT_NANOS
            : pace.loopNanos() / 1.4;
    List<String> length =
        takesIterations
            ? List.of("--benchmark_min_time=" + pace.iterations() + "x")
            : forTime(pace.iterations() == 1 ? 0 : nanos);
    return pace.warmUpNanos() > 0
        ? run(benchmark, withWarmUp(length), Math.max(pace.loops(), takesWarmUp ? 1 : 2), round)
        : run(benchmark, length, pace.loops(), round);
  }

  private Report run(Series benchmark, List<String> length, int loops, Round round)
      throws BenchmarkFailure {
    return run(Set.of(benchmark.benchmark()), length, loops, round)
        .getOrDefault(benchmark.benchmark(), new Report(List.of(), 0, 0));
  }

  private Map<String, Report> run(Set<String> names, List<String> length, int loops, Round round)
      throws BenchmarkFailure {
    String filter =
        names.stream().map(this::given).map(SourceSearch::exactly).collect(joining("|"));
    Path results = round.newPath("results.json");
    Round.Ended process =
        round
            .attempt(
                executable
                    .then(length)
                    .then(
                        List.of(
                            "--benchmark_filter=" + filter,
                            "--benchmark_repetitions=" + loops,
                            "--benchmark_report_aggregates_only=false"))
                    .then(writing(results)))
            .succeeded();
    // The report is empty if no benchmark matched, and else begun before the first one runs.
    String json = SourceSearch.printed(results).stripTrailing();
    if (Files.notExists(results) || !(json.isEmpty() || json.endsWith("]\n}"))) {
      throw EarlyExit.before("Google Benchmark finished its report");
    } else if (json.isEmpty()) {
      return Map.of();
    }
    InputFile file = new InputFile(results);
    Map<String, Long> iterations = GoogleBenchmarkResults.iterations(file);
    return ImmutableMap.copyOf(
        Maps.transformEntries(
            new GoogleBenchmarkResults()
                .read(file).get(0).measurements().stream()
                    .collect(groupingBy(one -> one.series().benchmark())),
            (one, measured) ->
                new Report(
                    requireNonNull(measured), iterations.getOrDefault(one, 0L), process.nanos())));
  }

  private static List<String> writing(Path results) {
    return List.of("--benchmark_out=" + results, "--benchmark_out_format=json");
  }
}
