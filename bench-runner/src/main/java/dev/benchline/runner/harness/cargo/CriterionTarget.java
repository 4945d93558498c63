package dev.benchline.runner.harness.cargo;

import com.google.common.primitives.Doubles;
import dev.benchline.core.code.Loop;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.tool.rust.CriterionResults;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.harness.Pace;
import dev.benchline.runner.harness.PacedSet;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.SharedProcess;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.probe.Counting;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The benchmarks of one executable of criterion. A pace of one loop stands for its quick mode. */
final class CriterionTarget implements PacedSet {
  /** The share of {@code --profile-time} that criterion's last loop takes, roughly. */
  private static final double PROFILED_SHARE = 0.7;

  private static final int LOOPS = 10;
  private static final double WARM_UP_NANOS = 1e6;

  /** A brief sample that takes longer than this is better taken in the quick mode. */
  private static final double QUICK_NANOS = 250e6;

  private static final Duration NO_LIMIT = ChronoUnit.FOREVER.getDuration();

  private final String name;
  private final String part;
  private final Criterion criterion;
  private final Command own;
  private final HarnessSide side;
  private final SharedProcess<CriterionResults.Loops> shared = new SharedProcess<>();
  private double startNanos;

  CriterionTarget(String name, String part, Criterion criterion, Command own, HarnessSide side) {
    this.own = own;
    this.name = name;
    this.part = part;
    this.criterion = criterion;
    this.side = side;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String part() {
    return part;
  }

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    Criterion.Listing listing = criterion.list(round);
    startNanos = listing.startNanos();
    List<Series> all = listing.names().stream().map(one -> BenchmarkSet.series(one, "")).toList();
    shared.listed(this, all, startNanos > SharedProcess.SLOW_START_NANOS, side);
    return all;
  }

  /** Every process does the set-up of all the benchmarks, whichever it is to run. */
  @Override
  public boolean sharesProcess() {
    return shared.isOn();
  }

  @Override
  public Pace pace(Series benchmark, Round round) throws BenchmarkFailure {
    Pace quick = Pace.of(1, 1);
    if (criterion.isOld() || shared.isOn()) {
      return quick;
    }
    Pace brief = new Pace(1, LOOPS, ShortLoops.SHORT_NANOS, 0);
    Criterion.Results first;
    try {
      first = run(benchmark, brief, Duration.ofNanos((long) (2 * startNanos + QUICK_NANOS)), round);
    } catch (BenchmarkFailure e) {
      if (e.outcome().cause() == Outcome.Cause.TIMEOUT) {
        return quick;
      }
      throw e;
    }
    CriterionResults.Loops loops = first.loops().get(benchmark.benchmark());
    if (loops == null) {
      return brief;
    }
    // criterion sizes its loops by its warm-up, so a slow first call makes them far too short.
    boolean isCold = loops.totalNanos() < LOOPS * ShortLoops.SHORT_NANOS / 10;
    double nanos = Math.max(Collections.min(loops.iterationNanos()), 1e-3);
    Pace pace =
        new Pace(
            (long) Math.ceil(ShortLoops.SHORT_NANOS / nanos),
            LOOPS,
            nanos,
            isCold ? Math.max(0, first.processNanos() - startNanos) : 0);
    // The times of its group may be short too, and then no others can be had.
    return first.processNanos() > startNanos + QUICK_NANOS / 4
        ? pace
        : pace.withIterations(
            ShortLoops.lengthFor(
                pace.iterations(),
                length -> ShortLoops.best(sample(benchmark, pace.withIterations(length), round))));
  }

  @Override
  public List<Measurement> sample(Series benchmark, Pace pace, Round round)
      throws BenchmarkFailure {
    CriterionResults.Loops loops =
        shared
            .sample(
                this,
                benchmark,
                round,
                names ->
                    criterion
                        .run(criterion.quickly(), Criterion.anyOf(names), NO_LIMIT, round)
                        .loops())
            .orElse(null);
    if (loops == null) {
      loops = run(benchmark, pace, NO_LIMIT, round).loops().get(benchmark.benchmark());
    }
    // Its loops grow longer one by one, and the first are far shorter than was asked.
    return Stream.ofNullable(loops)
        .map(CriterionResults.Loops::iterationNanos)
        .map(nanos -> nanos.subList(nanos.size() / 3, nanos.size()))
        .map(nanos -> BenchmarkSet.timing(benchmark, Doubles.toArray(nanos)))
        .toList();
  }

  private Criterion.Results run(Series benchmark, Pace pace, Duration within, Round round)
      throws BenchmarkFailure {
    return criterion.run(
        pace.loops() == LOOPS
            ? Criterion.briefly(
                WARM_UP_NANOS + 1.5 * pace.warmUpNanos(),
                LOOPS * Math.max(pace.loopNanos(), ShortLoops.SHORT_NANOS))
            : criterion.quickly(),
        filterFor(benchmark),
        within,
        round);
  }

  private static String filterFor(Series benchmark) {
    return Criterion.anyOf(List.of(benchmark.benchmark()));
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
            (tool, iterations) -> {
              runOnly(benchmark, rounds.apply(tool), "--test");
              return 1;
            }));
  }

  @Override
  public Optional<OwnCommand> ownCommand(Path results) {
    return Optional.of(
        new OwnCommand(
            name,
            own.with(Map.of("CRITERION_HOME", results.toString()))
                .then(List.of("--"))
                .then(SourceSearch.portable(side.filter()).stream().toList()),
            List.of(OwnCommand.Output.written(CriterionResults.NAME, results))));
  }

  private void runOnly(Series benchmark, Round round, String... options) throws BenchmarkFailure {
    round.run(
        criterion
            .in(round.newPath("criterion"))
            .then(List.of(options))
            .then(List.of("--", filterFor(benchmark))));
  }
}
