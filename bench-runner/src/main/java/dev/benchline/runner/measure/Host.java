package dev.benchline.runner.measure;

import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.server.Launch;
import dev.benchline.runner.server.ScriptEvaluator;
import dev.benchline.runner.server.Server;
import dev.benchline.runner.server.Session;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A program's server, started when first needed and again after any failure. */
final class Host implements AutoCloseable {
  private final Launch launch;
  private final Workbench bench;
  private final DataFiles data;
  private final Path scriptInputs;
  private @Nullable Server server;

  Host(Launch launch, Workbench bench, DataFiles data) {
    this.launch = launch;
    this.bench = bench;
    this.data = data;
    this.scriptInputs = bench.workspace().newPath("script");
  }

  /** Replaces whatever was loaded before. */
  Session load(String entry, Input input) throws BenchmarkFailure {
    Server running = server == null ? new Server(launch, bench) : server;
    server = running;
    running.output().clear();
    Input.Stored stored =
        ScriptEvaluator.stored(input, running, entry, data, bench.workspace(), scriptInputs);
    return new Session(running, entry, stored, data);
  }

  /** An excerpt of what the server has printed since the dataset was loaded. */
  String output() {
    return server == null ? "" : server.output().toString();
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
