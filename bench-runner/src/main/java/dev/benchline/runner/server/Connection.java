package dev.benchline.runner.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Ticker;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Executor;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.EscapedProcesses;
import dev.benchline.runner.exec.Excerpt;
import dev.benchline.runner.exec.Exits;
import dev.benchline.runner.exec.Heartbeat;
import dev.benchline.runner.exec.ProcessSupervisor;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A server's process and pipes. A server that hangs, floods or dies is killed and reported. */
final class Connection implements AutoCloseable {
  /** A wrapper such as a profiler writes its results only if it is left to end by itself. */
  static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final int FLOOD_MIB = 64;
  private static final int PROFILE_FLOOD_MIB = 1024;
  private static final int OUTPUT_BYTES = 8 << 10;

  private final JobContext job;
  private final Process process;

  private final Ticker ticker;
  private final Runnable killEscaped;
  private final ReplyReader replies;
  private final Thread stderrReader;
  private final Executor.Alarm watch;
  private final int floodMib;
  private final Excerpt output = new Excerpt(OUTPUT_BYTES);
  private final AtomicLong stderrBytes = new AtomicLong();
  private final AtomicReference<BenchmarkFailure> reasonForKill = new AtomicReference<>();
  private volatile @Nullable Pending pending;

  private record Pending(long sentNanos, long leftNanos, TimeLimit limit) {}

  Connection(Command command, boolean profiling, JobContext job) throws BenchmarkFailure {
    this.job = job;
    this.floodMib = profiling ? PROFILE_FLOOD_MIB : FLOOD_MIB;
    this.process = job.processes().start(command);

    this.ticker = job.executor().ticker();
    this.killEscaped = EscapedProcesses.killerOfWritersBeside(process);
    this.replies = new ReplyReader(process.getInputStream());
    this.stderrReader = ProcessSupervisor.drain(process.getErrorStream(), new StderrSink());
    // Replies are read on the caller's thread, so that no hand-over delays the next call.
    this.watch = job.executor().every(Duration.ofMillis(100), this::killIfOverdue);
  }

  /** What the server printed besides its answers. */
  Excerpt output() {
    return output;
  }

  void awaitReady(TimeLimit limit) throws BenchmarkFailure {
    Reply greeting = exchange(List.of(), limit).get(0);
    greeting.lines().forEach(output::writeLine);
    if (greeting.failure() != null) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, greeting.failure());
    }
  }

  Reply send(List<String> words, TimeLimit limit) throws BenchmarkFailure {
    return sendTogether(List.of(words), limit).get(0);
  }

  /** Sends short commands in one write. On a busy machine each wait for a reply is costly. */
  List<Reply> sendTogether(List<List<String>> commands, TimeLimit limit) throws BenchmarkFailure {
    List<String> lines = new ArrayList<>();
    for (List<String> words : commands) {
      StringJoiner line = new StringJoiner(" ");
      for (String word : words) {
        line.add(quoted(word));
      }
      lines.add(line.toString());
    }
    return exchange(lines, limit);
  }

  /** With no commands, reads the greeting. */
  private List<Reply> exchange(List<String> commands, TimeLimit limit) throws BenchmarkFailure {
    List<Reply> received = new ArrayList<>();
    long sent = ticker.read();
    stderrBytes.set(0);
    pending = new Pending(sent, limit.leftNanos(), limit);
    try (Heartbeat.Wait waiting =
        job.processes()
            .awaiting(
                commands.isEmpty()
                    ? "a server to start"
                    : "a server's answer to " + commands.get(0))) {
      for (String command : commands) {
        job.progress().detail("> " + command);
        process.getOutputStream().write((command + "\n").getBytes(UTF_8));
      }
      process.getOutputStream().flush();
      do {
        received.add(replies.read((long) floodMib << 20));
      } while (received.size() < commands.size());
      if (ticker.read() - sent > limit.leftNanos()) {
        killFor(limit.exceeded());
      }
      if (reasonForKill.get() == null) {
        return received;
      }
    } catch (ReplyReader.Flood e) {
      killFor(flooded("stdout"));
    } catch (IOException pipeClosed) {
      ProcessSupervisor.askToEnd(process, Duration.ofSeconds(2));
    } finally {
      pending = null;
      limit.spend(ticker.read() - sent);
    }
    throw death(
        commands.isEmpty() ? "" : commands.get(Math.min(received.size(), commands.size() - 1)));
  }

  private BenchmarkFailure death(String command) {
    job.processes().kill(process);
    killEscaped.run();
    int status = job.processes().reap(process);
    Uninterruptibles.joinUninterruptibly(stderrReader, Duration.ofSeconds(1));
    String during =
        command.isEmpty()
            ? "while starting"
            : "during \"" + Splitter.on(' ').split(command).iterator().next() + '"';
    return requireNonNullElse(
        reasonForKill.get(),
        new BenchmarkFailure(
            Outcome.Cause.CRASH,
            "the server " + Exits.describe(status) + " " + during + "\n" + output));
  }

  private void killIfOverdue() {
    Pending waiting = pending;
    if (waiting != null && !process.isAlive()) {
      killEscaped.run();
    } else if (waiting != null && ticker.read() - waiting.sentNanos > waiting.leftNanos) {
      killFor(waiting.limit.exceeded());
    }
  }

  private void killFor(BenchmarkFailure reason) {
    if (reasonForKill.compareAndSet(null, reason)) {
      job.processes().kill(process);
    }
  }

  private BenchmarkFailure flooded(String stream) {
    return new BenchmarkFailure(
        Outcome.Cause.FLOOD,
        "the server flooded " + stream + ": over " + floodMib + " MiB in answer to one command");
  }

  /** The protocol has quotes but no escapes. */
  private static String quoted(String word) throws BenchmarkFailure {
    boolean needsQuotes =
        CharMatcher.anyOf(" \t\f\013").matchesAnyOf(word) || word.startsWith("\"");
    if (CharMatcher.anyOf("\n\r").matchesAnyOf(word) || (needsQuotes && word.contains("\""))) {
      throw new BenchmarkFailure(
          Outcome.Cause.DATA,
          "a server cannot be given a path with a line break, or with both a space and a quote: "
              + word);
    }
    return needsQuotes ? '"' + word + '"' : word;
  }

  /**
   * Closes the server's input, kills it if it outlasts {@code patience}, and gives its exit status.
   */
  @CanIgnoreReturnValue
  int end(Duration patience) {
    watch.close();
    ProcessSupervisor.askToEnd(process, patience);
    return job.processes().reap(process);
  }

  long processId() {
    return process.pid();
  }

  void kill() {
    job.processes().kill(process);
  }

  /** Lets it live until the job ends, which kills it. */
  void keepForTheJob() {
    job.processes().keepForTheJob(process);
    job.onClose(watch::close);
  }

  @Override
  public void close() {
    end(PATIENCE);
  }

  private final class StderrSink extends OutputStream {
    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      output.write(bytes, offset, length);
      if (stderrBytes.addAndGet(length) > (long) floodMib << 20) {
        killFor(flooded("stderr"));
      }
    }
  }
}
