package dev.benchline.runner.server;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.MachineFault;
import dev.benchline.core.Words;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.value.BinaryValues;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.build.Once;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** One dataset loaded into a server, ready to be called again and again. */
public final class Session {
  /** A command that a server may offer: it moves its arrays to random addresses on the device. */
  public static final String RELOCATE = "relocate";

  /** Another: it overwrites the memory that its allocator would use again. */
  public static final String POISON = "poison";

  /** As in {@code "false, "}, with room for indentation. */
  private static final int MOST_TEXT_PER_BYTE = 16;

  private static final int MOST_THROTTLED = 20;
  private static final Duration COOLING = Duration.ofMillis(50);

  private final Server server;
  private final Signature signature;
  private final DataFiles data;
  private final TimeLimit calls;
  private final List<Load> loads = new ArrayList<>();
  private List<Server.Variable> results = List.of();
  private boolean called;
  private int dropped;
  private boolean countsWaits;
  private Step beforeCall = () -> {};

  /** Something that is done to a server or its machine. */
  public interface Step {
    void run() throws BenchmarkFailure;
  }

  /** A file and the arguments that it holds. */
  private record Load(Input.ValueFile part, List<Server.Variable> variables, boolean consumed) {}

  /** Empties the server, and loads {@code input}. */
  public Session(Server server, String entry, Input.Stored input, DataFiles data)
      throws BenchmarkFailure {
    this.server = server;
    this.signature = server.signature(entry);
    this.data = data;
    this.calls = server.launch().forCalls();
    assignArguments(input.parts());
    server.clear();
    for (Load load : loads) {
      restore(load);
    }
  }

  private void assignArguments(List<Input.ValueFile> parts) throws BenchmarkFailure {
    List<String> wanted = signature.inputTypes();
    List<String> given =
        parts.stream().flatMap(part -> requireNonNullElse(part.types(), wanted).stream()).toList();
    if (given.size() != wanted.size()
        || !IntStream.range(0, given.size())
            .allMatch(i -> Signature.fits(given.get(i), wanted.get(i)))) {
      throw mismatch(given);
    }
    int next = 0;
    for (Input.ValueFile part : parts) {
      List<Signature.Parameter> parameters =
          signature.inputs().subList(next, next + requireNonNullElse(part.types(), wanted).size());
      next += parameters.size();
      if (!parameters.isEmpty()) {
        loads.add(
            new Load(
                part,
                parameters.stream().map(parameter -> server.newVariable(parameter.type())).toList(),
                parameters.stream().anyMatch(Signature.Parameter::consumed)));
      }
    }
  }

  private void restore(Load load) throws BenchmarkFailure {
    try {
      server.restore(load.part.file(), load.variables);
    } catch (BenchmarkFailure e) {
      if (e.outcome().cause() != Outcome.Cause.ERROR || load.part.types() != null) {
        throw e;
      } else if (load.part.origin().equals(Input.ValueFile.PYTHON)) {
        throw e.within(load.part.origin());
      }
      // The server says only "possibly malformed". Reading the file here finds the line or the
      // type.
      List<String> given =
          data.values(Path.of(load.part.origin())).stream()
              .map(value -> value.type().withoutSizes())
              .toList();
      throw (given.equals(signature.inputTypes()) ? e : mismatch(given)).within(load.part.origin());
    }
  }

  private BenchmarkFailure mismatch(List<String> given) {
    return new BenchmarkFailure(
        Outcome.Cause.DATA,
        "%s takes (%s), but the input is (%s)"
            .formatted(
                signature.entry(),
                String.join(", ", signature.inputTypes()),
                String.join(", ", given)));
  }

  /** Calls the entry point on fresh inputs, and returns the server's own timing. */
  @CanIgnoreReturnValue
  public CallTime call() throws BenchmarkFailure {
    return unthrottled(
        () -> {
          Server.Call call = server.call(signature, arguments(), calls);
          results = call.results();
          return call.time();
        });
  }

  /** A call in which the device was throttled is dropped, and made again after a pause. */
  private CallTime unthrottled(Once.Source<CallTime> call) throws BenchmarkFailure {
    for (int tries = 1; tries <= MOST_THROTTLED; tries++) {
      reset();
      beforeCall.run();
      called = true;
      CallTime time = countsWaits ? withWait(call) : call.get();
      if (!time.throttled()) {
        return time;
      }
      dropped++;
      Uninterruptibles.sleepUninterruptibly(COOLING.multipliedBy(tries));
    }
    throw new MachineFault(
        "the GPU was throttled in "
            + MOST_THROTTLED
            + " calls in a row; check its cooling and its power limit");
  }

  private CallTime withWait(Once.Source<CallTime> call) throws BenchmarkFailure {
    Optional<Schedule> before = server.schedule();
    CallTime time = call.get();
    return time.withWait(
        before
            .flatMap(start -> server.schedule().map(end -> end.waitedSince(start, time.nanos())))
            .map(OptionalDouble::of)
            .orElse(OptionalDouble.empty()));
  }

  /**
   * Has the kernel asked how long each call waited for a processor, for a server that cannot tell.
   */
  public void countWaits() {
    countsWaits = true;
  }

  /** Sends a command that the server's report has offered. */
  public void tell(String command) throws BenchmarkFailure {
    server.ask(command);
  }

  public void beforeEachCall(Step step) {
    beforeCall = step;
  }

  /** How many calls were dropped for being throttled. */
  public int dropped() {
    return dropped;
  }

  public static List<String> notesOn(int dropped) {
    return dropped == 0 ? List.of() : List.of(Words.count(dropped, "throttled call") + " dropped");
  }

  /** As {@link #call}, but the server is idle and ready for the next call when this returns. */
  @CanIgnoreReturnValue
  public CallTime callAndReset() throws BenchmarkFailure {
    CallTime time = unthrottled(() -> server.callAndFree(signature, arguments(), calls));
    reset();
    return time;
  }

  List<Server.Variable> variables() {
    return ImmutableList.copyOf(Iterables.concat(arguments(), results));
  }

  private List<Server.Variable> arguments() {
    return loads.stream().flatMap(load -> load.variables.stream()).toList();
  }

  /** Frees the last call's results, and reloads what it consumed. */
  public void reset() throws BenchmarkFailure {
    server.free(results);
    results = List.of();
    for (Load load : loads) {
      if (called && load.consumed) {
        server.free(load.variables);
        restore(load);
      }
    }
    called = false;
  }

  /** At least the size of the input's elements. */
  public long inputBytes() {
    return loads.stream()
        .filter(load -> !load.part.origin().equals(Input.ValueFile.PYTHON))
        .mapToLong(load -> leastBytes(load.part.file()))
        .sum();
  }

  private static long leastBytes(Path file) {
    try {
      return BinaryValues.index(file)
          .map(values -> values.stream().mapToLong(value -> value.type().bytes()).sum())
          .orElse(Files.size(file) / MOST_TEXT_PER_BYTE);
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  /** True once calls that are not needed would risk the time-out. */
  public boolean isShortOfTime() {
    return calls.isHalfSpent();
  }

  /** Writes the last call's results as binary values. */
  public void storeResults(Path file) throws BenchmarkFailure {
    server.store(file, server.unpacked(results));
  }

  public ServerReport report() throws BenchmarkFailure {
    return ServerReport.parse(server.ask("report"));
  }

  /** Profiles one call, after a warm-up, and leaves out all that happened before it. */
  public ServerReport profile() throws BenchmarkFailure {
    call();
    reset();
    server.ask("report");
    server.ask("unpause_profiling");
    server.output().clear();
    call();
    server.ask("pause_profiling");
    return report();
  }
}
