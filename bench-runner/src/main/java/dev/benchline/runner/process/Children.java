package dev.benchline.runner.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Environment;
import dev.benchline.core.Progress;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.privacy.SecretNames;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Starts a job's processes, and kills all that are left when the job is cancelled or over. */
public final class Children implements AutoCloseable {
  private static final int OUTPUT_BYTES = 16 << 10;
  private static final int ANSWER_BYTES = 256 << 20;

  private final Progress progress;
  private final Redaction redaction;
  private final Environment environment;
  private final Strays strays = new Strays();

  /** Each with its mark. */
  private final Map<Process, String> running = new ConcurrentHashMap<>();

  private final Set<String> passedOn = ConcurrentHashMap.newKeySet();
  private final CountDownLatch cancelled = new CountDownLatch(1);

  public Children(Progress progress, Redaction redaction, Environment environment) {
    this.environment = environment;
    this.progress = progress;
    this.redaction = redaction;
  }

  /** Lets every child inherit these variables, even those that are a forge's tokens. */
  public void passOn(Collection<String> variables) {
    passedOn.addAll(variables);
  }

  /**
   * A command of a tool such as git, and not of the project: it gets the forge's tokens, and the
   * daemons that it starts may stay.
   */
  public Command trusted(Command command) {
    return command
        .with(Maps.filterKeys(environment.variables(), SecretNames::isForgeToken))
        .with(Map.of(Strays.VARIABLE, ""));
  }

  /** A process that ran to its end, or was killed at its time limit. */
  public record Finished(int status, boolean timedOut, Duration limit, String output) {
    public boolean succeeded() {
      return status == 0 && !timedOut;
    }

    /** Completes a sentence that starts with the process's name. */
    public String ending() {
      return timedOut ? "did not finish in " + Exits.seconds(limit) : Exits.describe(status);
    }

    /** Fails unless it succeeded, with how it ended and then its output. */
    public void require(Outcome.Cause cause, String name) throws BenchmarkFailure {
      if (!succeeded()) {
        throw new BenchmarkFailure(cause, name + " " + ending() + "\n" + output);
      }
    }

    /** As {@link #require}, for a compiler. Its own errors need no introduction. */
    public void requireCompiled(String moreOutput) throws BenchmarkFailure {
      String said = output + moreOutput;
      if (timedOut) {
        throw new BenchmarkFailure(
            Outcome.Cause.COMPILE, "the compiler " + ending() + "; see --compile-timeout");
      } else if (!succeeded()) {
        throw new BenchmarkFailure(
            Outcome.Cause.COMPILE,
            said.isBlank() || Exits.wasKilled(status)
                ? "the compiler " + ending() + "\n" + said
                : said);
      }
    }
  }

  /** Starts a process with pipes for all three streams. The caller must {@link #reap} it. */
  public Process start(Command command) throws BenchmarkFailure {
    return start(command, UnaryOperator.identity());
  }

  private synchronized Process start(Command command, UnaryOperator<ProcessBuilder> streams)
      throws BenchmarkFailure {
    throwIfCancelled();
    redaction.learn(command.environment());
    progress.detail(redaction.withoutSecrets(command.toString()));
    ProcessBuilder builder =
        new ProcessBuilder(command.words())
            .directory(environment.folder().resolve(command.folder()).toFile());
    // An inherited value that is left alone keeps its bytes, whatever their encoding.
    builder.environment().keySet().retainAll(environment.variables().keySet());
    builder
        .environment()
        .putAll(
            Maps.filterEntries(
                environment.variables(),
                one -> !one.getValue().equals(System.getenv(one.getKey()))));
    builder
        .environment()
        .keySet()
        .removeIf(name -> SecretNames.isForgeToken(name) && !passedOn.contains(name));
    try {
      String mark = strays.newMark();
      builder.environment().put(Strays.VARIABLE, mark);
      builder.environment().putAll(command.environment());
      Process process = streams.apply(builder).start();
      running.put(process, mark);
      return process;
    } catch (IOException e) {
      String reason = String.valueOf(Throwables.getRootCause(e).getMessage());
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          "cannot start "
              + command.words().get(0)
              + ": "
              + reason.replaceFirst("^error=\\d+, ", ""));
    }
  }

  /** Runs a command with no input, and keeps an excerpt of its two output streams together. */
  public Finished run(Command command, Duration limit) throws BenchmarkFailure {
    return finish(
        start(command, builder -> builder.redirectErrorStream(true)),
        Process::getInputStream,
        limit);
  }

  /**
   * As {@link #run}, for a build. Its latest line is shown every few seconds, under {@code name}.
   */
  public Finished build(Command command, Duration limit, String name) throws BenchmarkFailure {
    return finish(
        start(command, builder -> builder.redirectErrorStream(true)),
        process -> BuildProgress.watching(process.getInputStream(), name, progress, redaction),
        limit);
  }

  /** As {@link #build}, but all of its standard output goes to a file. */
  public Finished build(Command command, Duration limit, String name, Path stdout)
      throws BenchmarkFailure {
    return finish(
        start(command, builder -> builder.redirectOutput(stdout.toFile())),
        process -> BuildProgress.watching(process.getErrorStream(), name, progress, redaction),
        limit);
  }

  /** As {@link #run}, but all of its standard output goes to a file. */
  public Finished run(Command command, Duration limit, Path stdout) throws BenchmarkFailure {
    return finish(
        start(command, builder -> builder.redirectOutput(stdout.toFile())),
        Process::getErrorStream,
        limit);
  }

  /** Runs a command that must succeed, and gives its standard output. */
  public String answer(Command command, Duration limit) throws BenchmarkFailure {
    Process process = start(command);
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    Thread reader = drain(ByteStreams.limit(process.getInputStream(), ANSWER_BYTES), answer);
    Finished finished = finish(process, Process::getErrorStream, limit);
    Uninterruptibles.joinUninterruptibly(reader, Duration.ofSeconds(10));
    if (answer.size() == ANSWER_BYTES) {
      throw new BenchmarkFailure(
          Outcome.Cause.FLOOD, command + " printed over " + (ANSWER_BYTES >> 20) + " MiB");
    }
    finished.require(Outcome.Cause.TOOLCHAIN, command.toString());
    return answer.toString(UTF_8);
  }

  private Finished finish(Process process, Function<Process, InputStream> stream, Duration limit) {
    Excerpt output = new Excerpt(OUTPUT_BYTES);
    Thread reader = drain(stream.apply(process), output);
    closeInput(process);
    boolean ended = Uninterruptibles.awaitUninterruptibly(endOf(process), limit);
    // A build that ends by itself may leave a daemon that other builds of this job share.
    int status = reap(process, !ended);
    Uninterruptibles.joinUninterruptibly(reader, Duration.ofSeconds(1));
    return new Finished(status, !ended, limit, output.toString());
  }

  /** Copies a child's stream on a thread of its own, until the child closes it or dies. */
  public static Thread drain(InputStream from, OutputStream to) {
    Thread thread =
        new Thread(
            () -> {
              try (from) {
                from.transferTo(to);
              } catch (IOException closedByKill) {
                // What arrived until then is all there is.
              }
            },
            "benchline-drain");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Closes a process's input and gives it a moment to end by itself. */
  public static void askToEnd(Process process, Duration patience) {
    closeInput(process);
    var unused = Uninterruptibles.awaitUninterruptibly(endOf(process), patience);
  }

  /** Kills a process if it is alive, and all that it started. Returns its exit status. */
  @CanIgnoreReturnValue
  public int reap(Process process) {
    return reap(process, true);
  }

  private int reap(Process process, boolean withStrays) {
    kill(process);
    int status = process.onExit().join().exitValue();
    String mark = running.remove(process);
    if (withStrays && mark != null) {
      Strays.killOf(process, mark);
    }
    // A terminal signals every process of the job, and a child may die before this one is told.
    if (Exits.wasAskedToStop(status)) {
      var unused = Uninterruptibles.awaitUninterruptibly(cancelled, Duration.ofSeconds(1));
    }
    throwIfCancelled();
    return status;
  }

  public static void kill(Process process) {
    if (process.isAlive()) {
      Strays.killTree(process.toHandle());
    }
  }

  public boolean isCancelled() {
    return cancelled.getCount() == 0;
  }

  public void throwIfCancelled() {
    if (isCancelled()) {
      throw new Cancelled();
    }
  }

  /** Kills every child. Whoever waits for one, or starts another, gets {@link Cancelled}. */
  public synchronized void cancel() {
    cancelled.countDown();
    running.keySet().forEach(Children::kill);
  }

  @Override
  public void close() {
    cancel();
    strays.close();
  }

  private static CountDownLatch endOf(Process process) {
    CountDownLatch ended = new CountDownLatch(1);
    var unused = process.onExit().thenRun(ended::countDown);
    return ended;
  }

  private static void closeInput(Process process) {
    try {
      process.getOutputStream().close();
    } catch (IOException alreadyDead) {
      // Its exit status tells the rest.
    }
  }
}
