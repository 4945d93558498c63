package dev.benchline.runner.harness.pytest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Doubles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Sampling;
import dev.benchline.core.stack.Stacks;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Round;
import dev.benchline.runner.harness.ShortLoops;
import dev.benchline.runner.probe.Sources;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All the benchmarks of a project. Starting pytest takes far longer than a sample, so one process
 * gives one sample of each.
 */
record PytestSession(Command pytest) implements BenchmarkSet {
  @Override
  public String name() {
    return "pytest";
  }

  @Override
  public boolean sharesProcess() {
    return true;
  }

  @Override
  public int turns() {
    return 7;
  }

  @Override
  public List<Series> list(Round round) throws BenchmarkFailure {
    return ask(round, "list").texts("names").stream()
        .map(name -> BenchmarkSet.series(name, ""))
        .toList();
  }

  @Override
  public void open(Round round) throws BenchmarkFailure {
    ask(round, "list");
  }

  @Override
  public long calibrate(Series benchmark, Round round) throws BenchmarkFailure {
    JsonFields first = measure(benchmark, 0, round);
    return first.has("skipped") || ShortLoops.isLong(Doubles.min(first.numbers("nanos")))
        ? 1
        : ShortLoops.lengthFor(
            (long) first.number("iterations"),
            length -> ShortLoops.best(sample(benchmark, length, round)));
  }

  @Override
  public List<Measurement> sample(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    JsonFields answer = measure(benchmark, iterations, round);
    round.sawParallelWork(answer.flag("parallel", false));
    return List.of(
        answer.has("skipped")
            ? BenchmarkSet.timing(benchmark, 0).with(new Outcome.Skipped(answer.text("skipped")))
            : BenchmarkSet.timing(benchmark, answer.numbers("nanos")));
  }

  @Override
  public Optional<Sampling> ownSampling(
      Series benchmark, Duration time, Sources sources, Round round) throws BenchmarkFailure {
    Map<List<Frame>, Double> samples = new LinkedHashMap<>();
    for (JsonFields stack :
        ask(round, "profile", word(benchmark), Long.toString(time.toNanos())).objects("stacks")) {
      samples.merge(
          stack.objects("frames").stream()
              .map(
                  frame ->
                      sources.frame(
                          frame.text("function"),
                          "",
                          frame.text("file"),
                          (int) frame.number("line"),
                          false))
              .toList(),
          stack.number("samples"),
          Double::sum);
    }
    return Optional.of(
        new Sampling(new Stacks(samples), time.toNanos(), time.toNanos(), Double.NaN));
  }

  /** A test's name may hold any character, and a server's words may not. */
  private static String word(Series benchmark) {
    return BaseEncoding.base16().encode(benchmark.benchmark().getBytes(UTF_8));
  }

  private JsonFields measure(Series benchmark, long iterations, Round round)
      throws BenchmarkFailure {
    JsonFields answer =
        ask(
            round,
            "measure",
            word(benchmark),
            Long.toString(iterations),
            Long.toString(round.processor().orElse(-1)));
    if (answer.has("failed")) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, answer.text("failed"));
    }
    return answer;
  }

  @CanIgnoreReturnValue
  private JsonFields ask(Round round, String... words) throws BenchmarkFailure {
    String answer = String.join("", round.ask(pytest, List.of(words)));
    try {
      return new JsonFields(Json.MAPPER.readTree(answer), "pytest's answer");
    } catch (IOException e) {
      throw new BenchmarkFailure(
          Outcome.Cause.ERROR, "pytest's answer is not valid JSON: " + answer);
    }
  }
}
