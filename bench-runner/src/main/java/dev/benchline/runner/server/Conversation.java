package dev.benchline.runner.server;

import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.build.JobContext;
import java.time.Duration;
import java.util.List;

/** A process that answers lines as a server does, whatever its commands are. */
public final class Conversation implements AutoCloseable {
  private final Connection connection;
  private final Duration limit;

  /** {@code limit} is for each answer. */
  public Conversation(Command command, Duration limit, JobContext job) throws BenchmarkFailure {
    this.connection = new Connection(command, false, job);
    this.limit = limit;
    try {
      connection.awaitReady(new TimeLimit(limit, "starting"));
    } catch (BenchmarkFailure | RuntimeException e) {
      connection.end(Duration.ZERO);
      throw e;
    }
  }

  public List<String> ask(List<String> words) throws BenchmarkFailure {
    Reply reply = connection.send(words, new TimeLimit(limit, "one sample"));
    if (reply.failure() != null) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, reply.failure());
    }
    return reply.lines();
  }

  /** Lets it live until the job ends, which kills it. */
  public void keepForTheJob() {
    connection.keepForTheJob();
  }

  public long processId() {
    return connection.processId();
  }

  /** Ends it, and does not wait for that. */
  public void kill() {
    connection.kill();
  }

  @Override
  public void close() {
    connection.close();
  }
}
