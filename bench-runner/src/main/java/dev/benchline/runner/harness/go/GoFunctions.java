package dev.benchline.runner.harness.go;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Doubles;
import com.google.common.util.concurrent.AtomicDouble;
import dev.benchline.core.code.Loop;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.tool.go.GoResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Calibration;
import dev.benchline.runner.harness.EarlyExit;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.Pace;
import dev.benchline.runner.harness.PacedSet;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.SharedProcess;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.probe.Counting;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Some {@code Benchmark} functions of a package, with their sub-benchmarks. That is one function,
 * unless the package is slow to start.
 */
final class GoFunctions implements PacedSet {
  /** A loop that allocates less never triggers garbage collection, which is part of its cost. */
  private static final double COLLECTED_BYTES = 16 << 20;

  private static final double LONGEST_FOR_COLLECTING = 50e6;

  /**
   * The largest share of a loop that timed set-up may take. {@code go test} keeps it small by
   * looping for a second.
   */
  private static final double SET_UP_SHARE = 0.02;

  private static final double LONGEST_LOOP_NANOS = 1e9;

  /** Go collects twice before each loop, which takes longer than a short loop does. */
  private static final int MOST_LOOPS = 5;

  private static final long MOST_ITERATIONS = 1_000_000_000;

  private static final String UNTIMED =
      "it reports no ns/op, so this is its process's time for each iteration";

  /** Each benchmark of a shared process, which is not calibrated, has Go size two loops. */
  private static final String SHARED_LOOP = "50ms";

  private final String inPackage;
  private final List<String> functions;
  private final boolean isWholePackage;
  private final Command executable;
  private final int processors;
  private final HarnessSide side;
  private final SharedProcess<Report> shared = new SharedProcess<>();

  GoFunctions(
      String inPackage,
      List<String> functions,
      boolean isWholePackage,
      Command executable,
      int processors,
      HarnessSide side) {
    this.inPackage = inPackage;
    this.functions = functions;
    this.isWholePackage = isWholePackage;
    this.executable = executable;
    this.processors = processors;
    this.side = side;
  }

  /** What one process gave. */
  private record Report(List<Measurement> measured, Round.Ended process) {
    Optional<Measurement> figure(String metric) {
      return measured.stream().filter(one -> one.series().metric().equals(metric)).findAny();
    }

    double best(String metric) {
      return figure(metric).map(one -> one.best().orElse(0)).orElse(0.0);
    }
  }

  @Override
  public String name() {
    return isWholePackage ? inPackage : functions.get(0) + " " + inPackage;
  }

  @Override
  public String part() {
    return inPackage;
  }

  /** Only running a function shows its sub-benchmarks. One that fails leaves the others. */
  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    Round.Ended process = round.attempt(command(functions, "1x", 1));
    List<Measurement> read = read(process);
    List<String> failed =
        read.stream()
            .filter(one -> one.failure().isPresent())
            .map(one -> one.series().benchmark())
            .toList();
    if (failed.isEmpty() || !endsWith(process, "FAIL")) {
      requirePassed(process);
    }
    List<Series> all =
        read.stream()
            .map(one -> one.series().withMetric(Series.TIME))
            .distinct()
            .filter(
                one -> failed.stream().noneMatch(name -> name.startsWith(one.benchmark() + "/")))
            .toList();
    shared.listed(
        this, all, isWholePackage || (all.size() > 1 && hasLongSetUp(process, round)), side);
    return all;
  }

  /** A function does its set-up even if none of its sub-benchmarks is run. */
  private boolean hasLongSetUp(Round.Ended listing, Round round) {
    return listing.nanos() > SharedProcess.SLOW_START_NANOS
        && round.attempt(command(List.of(functions.get(0) + "/"), "1x", 1)).nanos()
            > SharedProcess.SLOW_START_NANOS;
  }

  @Override
  public boolean sharesProcess() {
    return shared.isOn();
  }

  @Override
  public Pace pace(Series benchmark, Round round) throws BenchmarkFailure {
    if (shared.isOn()) {
      return Pace.of(1, 1);
    }
    AtomicDouble once = new AtomicDouble();
    AtomicBoolean isTimed = new AtomicBoolean();
    Pace pace =
        Calibration.of(
            tried -> {
              Report report = run(benchmark, tried, round);
              isTimed.set(report.figure(Series.TIME).isPresent());
              List<Double> nanos =
                  timed(benchmark, tried, report).stream()
                      .filter(one -> one.series().isTime())
                      .flatMap(one -> one.samples().stream())
                      .flatMap(samples -> Arrays.stream(samples.toArray()).boxed())
                      .toList();
              double best = nanos.stream().mapToDouble(one -> one).min().orElse(0);
              once.set(tried.iterations() == 1 ? best : once.get());
              return new Calibration.Trial(
                  nanos,
                  report.process.nanos(),
                  neededNanos(tried.iterations(), best, once.get(), report.best("B/op")));
            },
            MOST_LOOPS);
    return isTimed.get() ? pace : pace.withLoops(1);
  }

  /** Go times what a function does before its loop, unless the function resets the timer. */
  private static double neededNanos(long iterations, double nanos, double once, double bytes) {
    double collecting =
        bytes > 0 && COLLECTED_BYTES / bytes * nanos < LONGEST_FOR_COLLECTING
            ? COLLECTED_BYTES / bytes * nanos
            : 0;
    if (iterations == 1) {
      // It takes a second iteration to tell set-up from work.
      return Math.max(collecting, nanos < LONGEST_LOOP_NANOS / 4 ? 1.5 * nanos : 0);
    }
    // A lone iteration that is a little slower is only cold.
    double setUp = once > 1.5 * nanos ? once - nanos : 0;
    return Math.min(LONGEST_LOOP_NANOS, Math.max(collecting, setUp / SET_UP_SHARE));
  }

  @Override
  public List<Measurement> sample(Series benchmark, Pace pace, Round round)
      throws BenchmarkFailure {
    if (!shared.isOn()) {
      return sampleAlone(benchmark, pace, round);
    }
    Optional<Report> together =
        shared.sample(this, benchmark, round, names -> run(names, SHARED_LOOP, 2, round));
    Report report = together.isPresent() ? together.get() : run(benchmark, SHARED_LOOP, 2, round);
    return report.figure(Series.TIME).isPresent()
        ? report.measured
        : sampleAlone(benchmark, pace, round);
  }

  private List<Measurement> sampleAlone(Series benchmark, Pace pace, Round round)
      throws BenchmarkFailure {
    return timed(benchmark, pace, run(benchmark, pace, round));
  }

  private static List<Measurement> timed(Series benchmark, Pace pace, Report report) {
    if (report.measured.isEmpty() || report.figure(Series.TIME).isPresent()) {
      return report.measured;
    }
    double nanos = report.process.nanos() / ((double) pace.iterations() * loopsOf(pace));
    return Lists.asList(
        BenchmarkSet.timing(benchmark, nanos).withNotes(List.of(UNTIMED)),
        report.measured.toArray(Measurement[]::new));
  }

  @Override
  public Loop loop(Series benchmark, Duration time, double iterationNanos, Round round)
      throws BenchmarkFailure {
    long iterations =
        (long) Doubles.constrainToRange(time.toNanos() / iterationNanos, 1, MOST_ITERATIONS);
    return new Loop(
        iterations * ShortLoops.best(sampleAlone(benchmark, Pace.of(iterations, 1), round)), 0);
  }

  @Override
  public Optional<Counting> counting(
      Series benchmark, Function<UnaryOperator<Command>, Round> rounds) {
    // A loop of one iteration would be Go's first trial, which it does not make again.
    // With more processors, the scheduler spins for a number of instructions that never repeats.
    GoFunctions alone = new GoFunctions(inPackage, functions, isWholePackage, executable, 1, side);
    return Optional.of(
        new Counting(
            Counting.Way.DIFFERENCE,
            Optional.empty(),
            (tool, wanted) -> alone.sample(benchmark, wanted + 1, rounds.apply(tool)).size()));
  }

  /** The first call is inside the first loop, if that is a {@code b.Loop} or has one iteration. */
  private static int loopsOf(Pace pace) {
    return Math.max(pace.loops(), pace.warmUpNanos() > 0 ? 2 : 1);
  }

  private Report run(Series benchmark, Pace pace, Round round) throws BenchmarkFailure {
    return run(benchmark, pace.iterations() + "x", loopsOf(pace), round);
  }

  private Report run(Series benchmark, String length, int loops, Round round)
      throws BenchmarkFailure {
    return requireNonNull(
        run(Set.of(benchmark.benchmark()), length, loops, round).get(benchmark.benchmark()));
  }

  private Map<String, Report> run(Set<String> names, String length, int loops, Round round)
      throws BenchmarkFailure {
    Round.Ended process = round.attempt(command(names, length, loops));
    requirePassed(process);
    // Pinned to one processor, the runtime's spinning threads would delay each other.
    round.sawParallelWork(processors > 1);
    ListMultimap<String, Measurement> read =
        Multimaps.index(read(process), one -> one.series().benchmark());
    return Maps.toMap(names, name -> new Report(read.get(name), process));
  }

  private Command command(Collection<String> names, String length, int loops) {
    String pattern =
        names.stream()
            .map(
                name ->
                    Splitter.on('/')
                        .splitToStream(name)
                        .map(SourceSearch::exactly)
                        .collect(joining("/")))
            .collect(joining("|"));
    return executable
        .then(
            List.of(
                "-test.run=^$",
                "-test.bench=" + pattern,
                "-test.benchtime=" + length,
                "-test.count=" + loops,
                "-test.benchmem",
                "-test.cpu=" + processors))
        .with(Map.of("GOMAXPROCS", Integer.toString(processors)));
  }

  private static void requirePassed(Round.Ended process) throws BenchmarkFailure {
    if (!endsWith(process.succeeded(), "PASS")) {
      throw EarlyExit.before("Go printed PASS");
    }
  }

  private static boolean endsWith(Round.Ended process, String verdict) {
    return SourceSearch.printed(process.output()).lines().anyMatch(line -> line.endsWith(verdict));
  }

  private List<Measurement> read(Round.Ended process) {
    return Files.notExists(process.output())
        ? List.of()
        : GoResults.read(new InputFile(process.output()), processors).measurements().stream()
            .map(
                one ->
                    one.in(
                        BenchmarkSet.series(one.series().benchmark(), inPackage)
                            .withMetric(one.series().metric())))
            .toList();
  }
}
