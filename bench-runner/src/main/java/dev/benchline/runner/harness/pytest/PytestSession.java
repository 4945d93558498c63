package dev.benchline.runner.harness.pytest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.JsonFields;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.stack.Allocations;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Sampling;
import dev.benchline.core.stack.Stacks;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.JsonAnswer;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.harness.Pace;
import dev.benchline.runner.harness.PacedSet;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.probe.Sources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * All the benchmarks of a project. Starting pytest takes far longer than a sample, so one process
 * gives one sample of each.
 */
final class PytestSession implements PacedSet {
  private static final int TURNS = 17;

  /** The median of three leaves out a call that had a collection of garbage. */
  private static final int FEWEST_TURNS = 3;

  private static final double SLOW_NANOS = 200e6;
  private static final double TURNS_NANOS = 30e6;

  private final Command pytest;
  private final List<String> names;
  private final Function<Path, OwnCommand> own;

  /** How many calls of each benchmark a fresh process takes to reach the steady state. */
  private final Map<Series, Long> coldCalls = new HashMap<>();

  /** Those whose tests have been run to their end, with all their assertions. */
  private final Set<Series> checked = new HashSet<>();

  PytestSession(Command pytest, List<String> names, Function<Path, OwnCommand> own) {
    this.own = own;
    this.pytest = pytest;
    this.names = names;
  }

  @Override
  public String name() {
    return "pytest";
  }

  @Override
  public boolean isInPart(Series benchmark, String part) {
    return Stream.of("::", "/").anyMatch(next -> benchmark.benchmark().startsWith(part + next));
  }

  @Override
  public boolean sharesProcess() {
    return true;
  }

  @Override
  public int turns() {
    return TURNS;
  }

  @Override
  public OptionalInt turnsAt(Pace pace) {
    return OptionalInt.of(
        Ints.constrainToRange(
            (int) (TURNS_NANOS / pace.loopNanos()),
            pace.loopNanos() < SLOW_NANOS ? FEWEST_TURNS : 1,
            TURNS));
  }

  @Override
  public List<Series> list(Round round) {
    return names.stream().map(name -> BenchmarkSet.series(name, "")).toList();
  }

  @Override
  public Optional<Command> server() {
    return Optional.of(pytest);
  }

  @Override
  public void open(Round round) throws BenchmarkFailure {
    ask(round, "start");
  }

  @Override
  public Pace pace(Series benchmark, Round round) throws BenchmarkFailure {
    JsonFields first = measure(benchmark, 0, 0, round);
    if (first.has("skipped")) {
      return Pace.of(1, 1);
    }
    long cold = (long) first.number("coldCalls");
    coldCalls.put(benchmark, cold);
    return Pace.of((long) first.number("iterations"), 1).withWarmUps(cold);
  }

  @Override
  public List<Measurement> sample(Series benchmark, Pace pace, Round round)
      throws BenchmarkFailure {
    JsonFields answer = measure(benchmark, pace.iterations(), pace.warmUps(), round);
    round.sawParallelWork(answer.flag("parallel", false));
    JsonFields outcome =
        !answer.has("skipped") && checked.add(benchmark)
            ? ask(round, "finish", word(benchmark))
            : answer;
    if (outcome.has("skipped")) {
      return List.of(
          BenchmarkSet.timing(benchmark, 0).with(new Outcome.Skipped(outcome.text("skipped"))));
    }
    Measurement timing = BenchmarkSet.timing(benchmark, answer.numbers("nanos"));
    double[] waits = answer.numbers("waitNanos");
    return waits.length == 0
        ? List.of(timing)
        : List.of(timing, BenchmarkSet.timing(benchmark.withMetric(Series.PROCESSOR_WAIT), waits));
  }

  @Override
  public Optional<Sampling> ownSampling(
      Series benchmark, Duration time, Sources sources, Round round) throws BenchmarkFailure {
    Map<List<Frame>, Double> samples = new LinkedHashMap<>();
    for (JsonFields stack :
        ask(
                round,
                "profile",
                word(benchmark),
                Long.toString(time.toNanos()),
                Long.toString(coldCalls.getOrDefault(benchmark, 1L)))
            .objects("stacks")) {
      samples.merge(frames(stack, sources), stack.number("samples"), Double::sum);
    }
    return Optional.of(
        new Sampling(new Stacks(samples), time.toNanos(), time.toNanos(), Double.NaN));
  }

  @Override
  public Optional<Allocations> ownAllocations(Series benchmark, Sources sources, Round round)
      throws BenchmarkFailure {
    Map<List<Frame>, Double> counts = new HashMap<>();
    Map<List<Frame>, Double> bytes = new HashMap<>();
    for (JsonFields stack :
        ask(
                round,
                "allocations",
                word(benchmark),
                Long.toString(coldCalls.getOrDefault(benchmark, 1L)))
            .objects("stacks")) {
      counts.merge(frames(stack, sources), stack.number("count"), Double::sum);
      bytes.merge(frames(stack, sources), stack.number("bytes"), Double::sum);
    }
    return Optional.of(
        new Allocations(
            new Allocations.Tally(new Stacks(counts), new Stacks(bytes)), Allocations.Tally.NONE));
  }

  private static List<Frame> frames(JsonFields stack, Sources sources) {
    return stack.objects("frames").stream()
        .map(
            frame ->
                sources.frame(
                    frame.text("function"),
                    "",
                    frame.text("file"),
                    (int) frame.number("line"),
                    false))
        .toList();
  }

  /** A test's name may hold any character, and a server's words may not. */
  private static String word(Series benchmark) {
    return BaseEncoding.base16().encode(benchmark.benchmark().getBytes(UTF_8));
  }

  @Override
  public Optional<OwnCommand> ownCommand(Path results) {
    return Optional.of(own.apply(results));
  }

  private JsonFields measure(Series benchmark, long iterations, long coldCalls, Round round)
      throws BenchmarkFailure {
    return ask(
        round,
        "measure",
        word(benchmark),
        Long.toString(iterations),
        Long.toString(coldCalls),
        Long.toString(round.processor().orElse(-1)));
  }

  @CanIgnoreReturnValue
  private JsonFields ask(Round round, String... words) throws BenchmarkFailure {
    return JsonAnswer.of(String.join("", round.ask(pytest, List.of(words))), "pytest");
  }
}
