package dev.benchline.runner.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.process.Children;
import dev.benchline.runner.process.Excerpt;
import dev.benchline.runner.process.Exits;
import dev.benchline.runner.process.Orphans;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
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
  private static final ScheduledThreadPoolExecutor WATCHDOG =
      new ScheduledThreadPoolExecutor(
          1,
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("benchline-watchdog").build());

  private final JobContext job;
  private final Process process;
  private final Orphans orphans;
  private final ReplyReader replies;
  private final Thread stderrReader;
  private final ScheduledFuture<?> watch;
  private final int floodMib;
  private final Excerpt output = new Excerpt(OUTPUT_BYTES);
  private final AtomicLong stderrBytes = new AtomicLong();
  private final AtomicReference<BenchmarkFailure> reasonForKill = new AtomicReference<>();
  private volatile @Nullable Pending pending;

  private record Pending(long sentNanos, long leftNanos, TimeLimit limit) {}

  Connection(Command command, boolean profiling, JobContext job) throws BenchmarkFailure {
    this.job = job;
    this.floodMib = profiling ? PROFILE_FLOOD_MIB : FLOOD_MIB;
    this.process = job.children().start(command);
    this.orphans = new Orphans(process);
    this.replies = new ReplyReader(process.getInputStream());
    this.stderrReader = Children.drain(process.getErrorStream(), new StderrSink());
    // Replies are read on the caller's thread, so that no hand-over delays the next call.
    this.watch =
        WATCHDOG.scheduleWithFixedDelay(this::killIfOverdue, 100, 100, TimeUnit.MILLISECONDS);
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
    long sent = System.nanoTime();
    stderrBytes.set(0);
    pending = new Pending(sent, limit.leftNanos(), limit);
    try {
      for (String command : commands) {
        job.progress().detail("> " + command);
        process.getOutputStream().write((command + "\n").getBytes(UTF_8));
      }
      process.getOutputStream().flush();
      do {
        received.add(replies.read((long) floodMib << 20));
      } while (received.size() < commands.size());
      if (System.nanoTime() - sent > limit.leftNanos()) {
        killFor(limit.exceeded());
      }
      if (reasonForKill.get() == null) {
        return received;
      }
    } catch (ReplyReader.Flood e) {
      killFor(flooded("stdout"));
    } catch (IOException pipeClosed) {
      Children.askToEnd(process, Duration.ofSeconds(2));
    } finally {
      pending = null;
      limit.spend(System.nanoTime() - sent);
    }
    throw death(
        commands.isEmpty() ? "" : commands.get(Math.min(received.size(), commands.size() - 1)));
  }

  private BenchmarkFailure death(String command) {
    Children.kill(process);
    orphans.kill();
    int status = job.children().reap(process);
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
      orphans.kill();
    } else if (waiting != null && System.nanoTime() - waiting.sentNanos > waiting.leftNanos) {
      killFor(waiting.limit.exceeded());
    }
  }

  private void killFor(BenchmarkFailure reason) {
    if (reasonForKill.compareAndSet(null, reason)) {
      Children.kill(process);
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
    stopWatching();
    Children.askToEnd(process, patience);
    return job.children().reap(process);
  }

  void stopWatching() {
    watch.cancel(false);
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
