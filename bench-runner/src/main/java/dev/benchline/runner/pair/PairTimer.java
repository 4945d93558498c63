package dev.benchline.runner.pair;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.command.Padding;
import dev.benchline.runner.prepare.Forks;
import dev.benchline.runner.prepare.Host;
import dev.benchline.runner.prepare.Workload;
import dev.benchline.runner.process.Processors;
import dev.benchline.runner.server.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures fresh process pairs of one dataset. */
final class PairTimer {
  private static final int MAX_CALLS = 10;
  private static final int MAX_CALLS_AFTER_SLOW_START = 50;

  /** Long calls average over noise by themselves, and more pairs are worth more than more calls. */
  private static final double NANOS_PER_SIDE = 100e6;

  private final DatasetSide base;
  private final DatasetSide head;
  private final JobContext job;
  private final RandomGenerator random;
  private final List<Long> processors = Processors.allowed();
  private final int calls;
  private final int warmUps;
  private final boolean pinned;
  private final boolean reports;

  /** Python servers take long to start, and so do it side by side. */
  private final boolean startSlowly;

  /** Forks of two parents would differ in their layouts for good, so the sides fork one or none. */
  private final boolean forks;

  private boolean together = true;
  private boolean measured;
  private int dropped;

  /**
   * {@code callNanos} is what the slower side's call took when it was checked. With {@code
   * reports}, each process is also asked for its noisy figures.
   */
  PairTimer(
      DatasetSide base,
      DatasetSide head,
      double callNanos,
      boolean singleThreaded,
      boolean reports,
      JobContext job,
      RandomGenerator random) {
    this.base = base;
    this.head = head;
    this.job = job;

    this.random = random;

    List<Optional<Command>> parents =
        Stream.of(base, head)
            .map(
                side ->
                    Forks.parentOf(side.workload().ifSucceeded().orElseThrow().launch().command()))
            .toList();
    this.startSlowly = parents.stream().allMatch(Optional::isPresent);
    this.calls =
        (int)
            Doubles.constrainToRange(
                NANOS_PER_SIDE / callNanos,
                1,
                startSlowly ? MAX_CALLS_AFTER_SLOW_START : MAX_CALLS);
    this.warmUps =
        calls >= MAX_CALLS
            ? 2
            : 1; // Their only noisy figure is the compile time, which a process that loads its code
    // lacks.
    this.reports = reports && !startSlowly;
    this.forks = parents.get(0).equals(parents.get(1));
    this.pinned = singleThreaded && job.find("taskset", Variant.PLAIN).isPresent();
  }

  int dropped() {
    return dropped;
  }

  int callsPerProcess() {
    return warmUps + calls;
  }

  /**
   * Equal inputs come from the very same files, whose names and pages in memory then cannot favour
   * a side.
   */
  private Input inputOf(Workload workload) {
    Workload latest = head.workload().ifSucceeded().orElseThrow();
    boolean isEqual =
        workload.input().hash().equals(latest.input().hash())
            && workload.compiler().readsText() == latest.compiler().readsText();
    return (isEqual ? latest : workload).input();
  }

  PairedSample next() throws PairedBenchmark.SideFailed {
    try {
      PairedSample sample = measure();
      measured = true;
      return sample;
    } catch (PairedBenchmark.SideFailed failure) {
      // Each side has just run alone. If the very first pair fails, they do not fit together.
      if (measured || !together || failure.outcome().cause() == Outcome.Cause.TIMEOUT) {
        throw failure;
      }
      together = false;
      job.progress()
          .note(
              head.source().series().label()
                  + ": the sides cannot run together, so whole processes take turns ("
                  + failure.outcome().message().lines().findFirst().orElse("")
                  + ")");
      return next();
    }
  }

  private PairedSample measure() throws PairedBenchmark.SideFailed {
    boolean baseFirst = random.nextBoolean();

    List<String> pin =
        pinned
            ? List.of("taskset", "-c", processors.get(random.nextInt(processors.size())).toString())
            : List.of();
    try (Contender first = new Contender(baseFirst ? base : head, pin);
        Contender second = new Contender(baseFirst ? head : base, pin)) {
      if (together) {
        takeTurns(List.of(first, second));
      } else {
        takeTurns(List.of(first));
        first.host.close();
        takeTurns(List.of(second));
      }
      Contender before = baseFirst ? first : second;
      Contender after = baseFirst ? second : first;
      return PairedSample.of(
          new Pair(baseFirst, together, Samples.of(before.nanos), Samples.of(after.nanos)),
          before.figures,
          after.figures);
    }
  }

  private void takeTurns(List<Contender> contenders) throws PairedBenchmark.SideFailed {
    List<Session> sessions = new ArrayList<>();
    (startSlowly ? contenders.parallelStream() : contenders.stream()).forEach(Contender::start);
    for (Contender contender : contenders) {
      sessions.add(contender.session());
    }
    for (int call = (startSlowly ? 1 : 0) - warmUps; call < calls; call++) {
      for (int i = 0; i < sessions.size(); i++) {
        double nanos = contenders.get(i).call(sessions.get(i));
        contenders.get(i).nanos[Math.max(call, 0)] = nanos;
      }
    }
    dropped += sessions.stream().mapToInt(Session::dropped).sum();
    for (int i = 0; reports && i < sessions.size(); i++) {
      contenders.get(i).report(sessions.get(i));
    }
  }

  /** One side's process in one pair. */
  private final class Contender implements AutoCloseable {
    private final DatasetSide side;
    private final Workload workload;
    private final Host host;
    private @Nullable Attempt<Session> started;
    private final double[] nanos = new double[calls];
    private final Map<String, Double> figures = new HashMap<>();

    Contender(DatasetSide side, List<String> pin) {
      this.side = side;
      this.workload = side.workload().ifSucceeded().orElseThrow();
      this.host =
          side.prepared()
              .host(
                  (forks ? side.prepared().forked(workload.launch()) : workload.launch())
                      .with(command -> Padding.of(command).under(pin)));
    }

    /** A slow server's first call loads its code. */
    void start() {
      started =
          Attempt.of(
              () -> {
                Session session = host.load(side.source().dataset().entry(), inputOf(workload));
                if (startSlowly) {
                  session.callAndReset();
                }
                return session;
              });
    }

    Session session() throws PairedBenchmark.SideFailed {
      return side.blamed(requireNonNull(started)::get);
    }

    void report(Session session) throws PairedBenchmark.SideFailed {
      side.blamed(session::report)
          .figures()
          .forEach(figure -> figures.put(figure.metric(), figure.value()));
    }

    double call(Session session) throws PairedBenchmark.SideFailed {
      return side.blamed(session::callAndReset);
    }

    @Override
    public void close() {
      host.close();
    }
  }
}
