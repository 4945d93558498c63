package dev.benchline.runner.benchmark.server;

import static java.util.Objects.requireNonNull;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.benchmark.Instance;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.benchmark.Turns;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.plan.Case;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.ServerReport;
import dev.benchline.runner.server.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server with one dataset loaded. A call is a sample. */
final class ServerInstance implements Instance {
  /** One to warm up, and one to learn how long a call takes. */
  static final int CALLS_WHEN_WATCHED = 2;

  /** A first call this long is not made again just to learn how long a warm one takes. */
  private static final double LONG_CALL_NANOS = 1e9;

  /** Enough for the quickest of them to be free of a cold cache. */
  private static final int SHORT_CALLS = 5;

  enum Purpose {
    RUN,
    CHECK,
    /** Results are freed at once, so that the server is idle while the other side is called. */
    PAIR,
    /** Its first call loads its code, and so is part of starting. */
    PAIR_AFTER_A_SLOW_START
  }

  private final ServerBenchmark benchmark;
  private final Kernels kernels;
  private final Case source;
  private final Host host;
  private final Input input;
  private final Purpose purpose;
  private final Turns turns;
  private final Measurement blank;
  private @Nullable Attempt<Session> session;

  ServerInstance(
      ServerBenchmark benchmark, Launch launch, Input input, Purpose purpose, Turns turns) {
    this.benchmark = benchmark;
    this.kernels = benchmark.kernels();
    this.source = benchmark.workload().source();
    this.host = kernels.host(launch, source);
    this.input = input;
    this.purpose = purpose;
    this.turns = turns;
    this.blank = kernels.timing(source, new Outcome.Skipped(""), benchmark.workload().details());
  }

  @Override
  public void start() {
    session =
        Attempt.of(
            () -> {
              Session loaded = host.load(source.dataset().entry(), input);
              if (purpose == Purpose.PAIR_AFTER_A_SLOW_START) {
                loaded.callAndReset();
              }
              return loaded;
            });
  }

  @Override
  public Turns turns(Series timing) {
    return turns;
  }

  @Override
  public List<Measurement> sample(Series timing) {
    return Attempt.of(() -> List.of(blank.with(measured(call())))).orElse(this::failed);
  }

  private double call() throws BenchmarkFailure {
    return switch (purpose) {
      case RUN -> session().call();
      case PAIR, PAIR_AFTER_A_SLOW_START -> session().callAndReset();
      case CHECK -> {
        double first = session().call();
        yield first < LONG_CALL_NANOS ? session().call() : first;
      }
    };
  }

  @Override
  public boolean isShortOfTime() {
    return loaded().filter(Session::isShortOfTime).isPresent();
  }

  /**
   * The only noisy figure of a slow starter is its compile time, which a process that loads its
   * code lacks.
   */
  @Override
  public List<Measurement> laterFigures() {
    benchmark.countThrottled(loaded().map(Session::dropped).orElse(0));
    return !benchmark.hasNoisyFigures() || purpose == Purpose.PAIR_AFTER_A_SLOW_START
        ? List.of()
        : Attempt.of(() -> kernels.datasetFigures(source, session().report().figures()))
            .orElse(this::failed);
  }

  @Override
  public Result result(List<Measurement> sampled) {
    Results results = new Results(kernels.job());
    return Attempt.of(() -> checked(sampled.get(0).samples().orElseThrow(), results))
        .orElse(
            failure -> {
              results.close();
              return Result.of(failed(failure));
            });
  }

  private Result checked(Samples calls, Results results) throws BenchmarkFailure {
    ServerReport report = session().report();
    Workload workload = kernels.asReported(benchmark.workload(), report);
    List<String> notes = new ArrayList<>(Session.notesOn(session().dropped()));
    notes.addAll(results.check(session(), workload));

    boolean singleThreaded = workload.isSingleThreaded(report);
    ReadingTime reading =
        ReadingTime.of(
            session(),
            singleThreaded ? 1 : kernels.job().executor().processors().size(),
            kernels.isOnDevice(source));
    Samples samples = purpose == Purpose.CHECK ? quickest(calls.median(), reading) : calls;
    reading.doubt(samples).ifPresent(notes::add);

    Map<String, String> details = new HashMap<>(workload.details());
    details.putAll(report.compiled().work());
    Measurement timing =
        kernels.timing(source, new Outcome.Measured(samples), details).withNotes(notes);
    List<Measurement> figures = kernels.datasetFigures(source, report.figures());
    benchmark.learn(
        workload, samples.median(), figures.stream().anyMatch(figure -> !figure.unit().isExact()));
    return new Result(
        Stream.concat(Stream.of(withOutput(timing)), figures.stream()).toList(),
        singleThreaded,
        List.of(new ReturnedValues(results, workload)));
  }

  private Samples quickest(double firstNanos, ReadingTime reading) throws BenchmarkFailure {
    double nanos = firstNanos;
    for (int call = 0; call < SHORT_CALLS && nanos < 10 * reading.nanos(); call++) {
      nanos = Math.min(nanos, session().call());
    }
    return Samples.of(nanos);
  }

  private List<Measurement> failed(Outcome.Failed failure) {
    return List.of(withOutput(blank.with(failure)));
  }

  private Measurement withOutput(Measurement timing) {
    return purpose == Purpose.RUN ? host.withOutput(timing) : timing;
  }

  private static Outcome measured(double nanos) {
    return new Outcome.Measured(Samples.of(nanos));
  }

  private Session session() throws BenchmarkFailure {
    return requireNonNull(session).get();
  }

  private Optional<Session> loaded() {
    return requireNonNull(session).ifSucceeded();
  }

  @Override
  public void close() {
    host.close();
  }
}
