package dev.benchline.runner.benchmark.server;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.ScriptEvaluator;
import dev.benchline.runner.server.Server;
import dev.benchline.runner.server.Session;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A program's server, started when first needed and again after any failure. */
final class Host implements AutoCloseable {
  private final Launch launch;
  private final JobContext job;
  private final DataFiles data;
  private final Path scriptInputs;
  private final Session.Step beforeCall;
  private @Nullable Server server;

  Host(Launch launch, JobContext job, DataFiles data, Session.Step beforeCall) {
    this.beforeCall = beforeCall;
    this.launch = launch;
    this.job = job;
    this.data = data;
    this.scriptInputs = job.workspace().newPath("script");
  }

  /** Replaces whatever was loaded before. */
  public Session load(String entry, Input input) throws BenchmarkFailure {
    Server running = server == null ? new Server(launch, job) : server;
    server = running;
    running.output().clear();
    Input.Stored stored =
        ScriptEvaluator.stored(input, running, entry, data, job.workspace(), scriptInputs);
    Session session = new Session(running, entry, stored, data);
    session.beforeEachCall(beforeCall);
    return session;
  }

  /** The timing, with an excerpt of what the server has printed since the dataset was loaded. */
  Measurement withOutput(Measurement timing) {
    String output = server == null ? "" : server.output().toString();
    return output.isEmpty() ? timing : timing.withDetail(Measurement.OUTPUT, output);
  }

  /** Stops the server. The next {@link #load} starts a new one. */
  @Override
  public void close() {
    try (Server stopping = server) {
      server = null;
      Workspace.delete(scriptInputs);
    }
  }
}
