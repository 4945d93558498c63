package dev.benchline.runner.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.io.ByteStreams;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Environment;
import dev.benchline.core.Executor;
import dev.benchline.core.Progress;
import dev.benchline.core.ShellWords;
import dev.benchline.core.git.Git;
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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/** Starts a job's processes, and kills all that are left when the job is cancelled or over. */
public final class ProcessSupervisor implements AutoCloseable {
  private static final int OUTPUT_BYTES = 16 << 10;
  private static final int ANSWER_BYTES = 256 << 20;

  private final Progress progress;
  private final Redaction redaction;
  private final Environment environment;
  private final Executor executor;
  private final EscapedProcesses escaped;
  private final Heartbeat heartbeat;
  private final Isolation isolation;

  /** Also the lock under which a process is started, or all are killed. */
  private final Map<Process, Child> running;

  private final Set<String> passedOn;
  private final CountDownLatch cancelled;
  private final AtomicBoolean outOfBudget;

  /** What a process is killed by, besides its own time limit. */
  private enum Lifetime {
    UNTIL_THE_BUDGET_ENDS,
    UNTIL_THE_JOB_ENDS,
    UNTIL_IT_HAS_CLEANED_UP
  }

  private record Child(String mark, Lifetime lifetime) {}

  public ProcessSupervisor(Progress progress, Redaction redaction, Environment environment) {
    this.environment = environment;
    this.executor = environment.executor();
    this.progress = progress;
    this.redaction = redaction;
    this.escaped = new EscapedProcesses(executor);
    this.heartbeat = new Heartbeat(executor, progress);
    this.isolation = Isolation.NONE;
    this.running = new ConcurrentHashMap<>();
    this.passedOn = ConcurrentHashMap.newKeySet();
    this.cancelled = new CountDownLatch(1);
    this.outOfBudget = new AtomicBoolean();
  }

  /**
   * Shares the processes of {@code job}, and starts its own in one side's isolation, but for git.
   */
  public ProcessSupervisor(ProcessSupervisor job, Isolation isolation) {
    this.isolation = isolation;
    this.environment = job.environment;
    this.executor = job.executor;
    this.progress = job.progress;
    this.redaction = job.redaction;
    this.escaped = job.escaped;
    this.heartbeat = job.heartbeat;
    this.running = job.running;
    this.passedOn = job.passedOn;
    this.cancelled = job.cancelled;
    this.outOfBudget = job.outOfBudget;
  }

  /** Lets every child inherit these variables, even those that are a forge's tokens. */
  public void passOn(Collection<String> variables) {
    passedOn.addAll(variables);
  }

  /**
   * A command of a tool such as Slurm, and not of the project: it gets the forge's tokens, and the
   * daemons that it starts may stay.
   */
  public Command trusted(Command command) {
    return command
        .with(Maps.filterKeys(environment.variables(), SecretNames::isForgeToken))
        .with(Map.of(EscapedProcesses.MARK, ""));
  }

  /** git as a child of this job. It asks for no password. */
  public Git git(Path folder) {
    Git.Supervisor supervisor =
        new Git.Supervisor() {
          @Override
          public Process start(ProcessBuilder git) throws IOException {
            progress.detail(ShellWords.join(git.command()));
            return register(git, new Child("", Lifetime.UNTIL_THE_BUDGET_ENDS));
          }

          @Override
          public int await(Process git) {
            try (Heartbeat.Wait waiting = awaiting("git")) {
              exitOf(git);
              return reap(git, false);
            }
          }
        };
    return Git.in(folder, environment, supervisor).with("GIT_TERMINAL_PROMPT", "0");
  }

  /** Starts a process with pipes for all three streams. The caller must {@link #reap} it. */
  public Process start(Command command) throws BenchmarkFailure {
    return start(command, UnaryOperator.identity(), Lifetime.UNTIL_THE_BUDGET_ENDS);
  }

  /** Lets a helper outlive a budget, since what is measured after it needs the helper too. */
  public void keepForTheJob(Process helper) {
    running.computeIfPresent(
        helper, (unused, child) -> new Child(child.mark, Lifetime.UNTIL_THE_JOB_ENDS));
  }

  private Process start(Command command, UnaryOperator<ProcessBuilder> streams, Lifetime lifetime)
      throws BenchmarkFailure {
    redaction.learn(command.environment());
    progress.detail(command.toString());
    Command entered = isolation.enter(command);
    ProcessBuilder builder = environment.process(entered.words(), entered.folder());
    builder
        .environment()
        .keySet()
        .removeIf(name -> SecretNames.isForgeToken(name) && !passedOn.contains(name));
    try {
      String mark = escaped.newMark();
      builder.environment().put(EscapedProcesses.MARK, mark);
      builder.environment().putAll(entered.environment());
      return register(streams.apply(builder), new Child(mark, lifetime));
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

  private Process register(ProcessBuilder builder, Child child) throws IOException {
    synchronized (running) {
      if (child.lifetime != Lifetime.UNTIL_IT_HAS_CLEANED_UP) {
        throwIfCancelled();
      }
      Process process = executor.start(builder);
      running.put(process, child);
      return process;
    }
  }

  /** Runs a command with no input, and keeps an excerpt of its two output streams together. */
  public Finished run(Command command, Duration limit) throws BenchmarkFailure {
    return run(command, limit, command.toString());
  }

  /** As {@link #run}. A log that waits for it calls it {@code name}. */
  public Finished run(Command command, Duration limit, String name) throws BenchmarkFailure {
    Process process = startMerged(command, Lifetime.UNTIL_THE_BUDGET_ENDS);
    return finish(process, process.getInputStream(), limit, name);
  }

  /** As {@link #run}, but all of its standard output goes to a file. */
  public Finished run(Command command, Duration limit, Path stdout) throws BenchmarkFailure {
    Process process = startInto(command, stdout);
    return finish(process, process.getErrorStream(), limit, command.toString());
  }

  /** As {@link #run}, for a command that must run even though the job has been stopped. */
  public Finished cleanUp(Command command, Duration limit, String name) throws BenchmarkFailure {
    Process process = startMerged(command, Lifetime.UNTIL_IT_HAS_CLEANED_UP);
    return finish(process, process.getInputStream(), limit, name);
  }

  /** As {@link #run}, for a build. Its latest line is shown every few seconds. */
  public Finished build(Command command, Duration limit, String name) throws BenchmarkFailure {
    Process process = startMerged(isolation.auditingBuild(command), Lifetime.UNTIL_THE_BUDGET_ENDS);
    return finishBuild(process, process.getInputStream(), limit, name);
  }

  /** As {@link #build}, but all of its standard output goes to a file. */
  public Finished build(Command command, Duration limit, String name, Path stdout)
      throws BenchmarkFailure {
    Process process = startInto(isolation.auditingBuild(command), stdout);
    return finishBuild(process, process.getErrorStream(), limit, name);
  }

  private Finished finishBuild(Process process, InputStream shown, Duration limit, String name) {
    Finished finished =
        finish(process, BuildProgress.watching(shown, name, progress, redaction), limit, name);
    isolation.requireKeptApart();
    return finished;
  }

  private Process startMerged(Command command, Lifetime lifetime) throws BenchmarkFailure {
    return start(command, builder -> builder.redirectErrorStream(true), lifetime);
  }

  private Process startInto(Command command, Path stdout) throws BenchmarkFailure {
    return start(
        command,
        builder -> builder.redirectOutput(stdout.toFile()),
        Lifetime.UNTIL_THE_BUDGET_ENDS);
  }

  /** Runs a command that must succeed, and gives its standard output. */
  public String answer(Command command, Duration limit) throws BenchmarkFailure {
    Process process = start(command);
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    Thread reader = drain(ByteStreams.limit(process.getInputStream(), ANSWER_BYTES), answer);
    Finished finished = finish(process, process.getErrorStream(), limit, command.toString());
    Uninterruptibles.joinUninterruptibly(reader, Duration.ofSeconds(10));
    if (answer.size() == ANSWER_BYTES) {
      throw new BenchmarkFailure(
          Outcome.Cause.FLOOD, command + " printed over " + (ANSWER_BYTES >> 20) + " MiB");
    }
    finished.require(Outcome.Cause.TOOLCHAIN, command.toString());
    return answer.toString(UTF_8);
  }

  private Finished finish(Process process, InputStream stream, Duration limit, String name) {
    Excerpt output = new Excerpt(OUTPUT_BYTES);
    Thread reader = drain(stream, output);
    closeInput(process);
    AtomicBoolean timedOut = new AtomicBoolean();
    Runnable timeOut =
        () -> {
          timedOut.set(true);
          kill(process);
        };
    try (Heartbeat.Wait waiting = awaiting(name);
        Executor.Alarm alarm = executor.every(limit, timeOut)) {
      exitOf(process);
    }
    // A build that ends by itself may leave a daemon that other builds of this job share.
    int status = reap(process, timedOut.get());
    Uninterruptibles.joinUninterruptibly(reader, Duration.ofSeconds(1));
    return new Finished(status, timedOut.get(), limit, output.toString());
  }

  /** Until this is closed, a silent log says that the job waits for {@code name}. */
  public Heartbeat.Wait awaiting(String name) {
    return heartbeat.awaiting(() -> redaction.of(name));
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
    try {
      process.waitFor(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Kills a process if it is alive, and all that it started. Returns its exit status. */
  @CanIgnoreReturnValue
  public int reap(Process process) {
    return reap(process, true);
  }

  private int reap(Process process, boolean withEscaped) {
    kill(process);
    int status = exitOf(process);
    Child child = running.remove(process);
    if (child != null && child.lifetime == Lifetime.UNTIL_IT_HAS_CLEANED_UP) {
      return status;
    } else if (child != null && (withEscaped || outOfBudget.get())) {
      EscapedProcesses.killMarked(process, child.mark);
    }
    // A terminal signals every process of the job, and a child may die before this one is told.
    if (Exits.wasAskedToStop(status)) {
      var unused = Uninterruptibles.awaitUninterruptibly(cancelled, Duration.ofSeconds(1));
    }
    throwIfCancelled();
    return status;
  }

  public void kill(Process process) {
    executor.kill(process);
  }

  public boolean isCancelled() {
    return outOfBudget.get() || cancelled.getCount() == 0;
  }

  public void throwIfCancelled() {
    if (isCancelled()) {
      throw new Cancelled();
    }
  }

  /** Kills every child. Whoever waits for one, or starts another, gets {@link Cancelled}. */
  public void cancel() {
    synchronized (running) {
      cancelled.countDown();
      killAll(Lifetime.UNTIL_THE_BUDGET_ENDS);
      killAll(Lifetime.UNTIL_THE_JOB_ENDS);
    }
  }

  /** Acts as {@link #cancel} from when the budget has passed until the alarm is closed. */
  public Executor.Alarm stopAfter(Duration budget) {
    AtomicBoolean armed = new AtomicBoolean(true);
    Executor.Alarm alarm = executor.every(budget, () -> setOutOfBudget(armed));
    return () -> {
      alarm.close();
      armed.set(false);
      setOutOfBudget(armed);
    };
  }

  private void setOutOfBudget(AtomicBoolean armed) {
    synchronized (running) {
      outOfBudget.set(armed.get());
      if (outOfBudget.get()) {
        killAll(Lifetime.UNTIL_THE_BUDGET_ENDS);
      }
    }
  }

  private void killAll(Lifetime lifetime) {
    Maps.filterValues(running, child -> child.lifetime == lifetime).keySet().forEach(this::kill);
  }

  @Override
  public void close() {
    cancel();
    heartbeat.close();
    escaped.close();
  }

  @CanIgnoreReturnValue
  private static int exitOf(Process process) {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return process.onExit().join().exitValue();
    }
  }

  private static void closeInput(Process process) {
    try {
      process.getOutputStream().close();
    } catch (IOException alreadyDead) {
      // Its exit status tells the rest.
    }
  }
}
