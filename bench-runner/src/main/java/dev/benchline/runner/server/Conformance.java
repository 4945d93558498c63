package dev.benchline.runner.server;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Diagnosis;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.value.BinaryValues;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Input;
import dev.benchline.runner.build.JobContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Tries a server against each rule of the protocol that Benchline relies on, in a fresh process for
 * each.
 */
public final class Conformance {
  private static final String NO_SUCH = "benchline_no_such_name";

  private final Launch launch;
  private final String entry;
  private final Input input;
  private final DataFiles data;
  private final JobContext job;
  private final List<Diagnosis> findings = new ArrayList<>();

  /** {@code entry} and {@code input} are a call that ought to succeed. */
  public Conformance(Launch launch, String entry, Input input, DataFiles data, JobContext job) {
    this.launch = launch;
    this.entry = entry;
    this.input = input;
    this.data = data;
    this.job = job;
  }

  private interface Rule {
    void check(Server server) throws BenchmarkFailure, IOException;
  }

  /** A rule that cannot be tried, because one before it is broken, is left out. */
  public List<Diagnosis> check() {
    if (holds("prints %%% OK when it is ready", server -> {})) {
      holds(
          "an unknown entry point is a failure that it survives",
          server -> refuses(server, "inputs", NO_SUCH));
      holds(
          "freeing an unknown variable is a failure that it survives",
          server -> refuses(server, "free", NO_SUCH));
      holds("ends with status 0 when its input is closed", Server::requireCleanExit);
      if (holds(
          "\"inputs\", and \"outputs\" or \"output\", list an entry point's types",
          server -> server.signature(entry))) {
        checkCalls();
      }
    }
    return findings;
  }

  private void checkCalls() {
    if (holds("takes \"clear\" and \"pause_profiling\"", Server::clear)
        && holds("\"restore\" loads binary values", this::load)
        && holds("\"call\" answers with runtime: MICROSECONDS", server -> load(server).call())) {
      holds("can be called again after \"free\"", this::callsAgain);
      holds(
          "answers commands that are sent together, in order",
          server -> load(server).callAndReset());
      holds("\"store\" writes binary values, to a quoted path with a space too", this::stores);
      holds(
          "\"report\" gives one JSON object",
          server ->
              require(
                  load(server).report().json().isPresent(),
                  "the answer has no line that starts with {"));
      holds("\"clear\" frees every variable", this::clears);
    }
  }

  @CanIgnoreReturnValue
  private boolean holds(String name, Rule rule) {
    try (Server server = new Server(launch, job)) {
      rule.check(server);
      findings.add(new Diagnosis(name, true, ""));
      return true;
    } catch (BenchmarkFailure | BenchlineException | IOException e) {
      findings.add(new Diagnosis(name, false, String.valueOf(e.getMessage())));
      return false;
    }
  }

  @CanIgnoreReturnValue
  private Session load(Server server) throws BenchmarkFailure {
    Workspace workspace = job.workspace();
    return new Session(
        server,
        entry,
        ScriptEvaluator.stored(input, server, entry, data, workspace, workspace.newPath("script")),
        data);
  }

  private void callsAgain(Server server) throws BenchmarkFailure {
    Session session = load(server);
    session.call();
    session.call();
  }

  private void stores(Server server) throws BenchmarkFailure, IOException {
    Session session = load(server);
    session.call();
    Path file = job.workspace().newPath("with a space");
    session.storeResults(file);
    require(Files.exists(file), "it did not write " + file);
    require(
        BinaryValues.index(file).isPresent(), "the file is not a sequence of whole binary values");
  }

  private void clears(Server server) throws BenchmarkFailure {
    Session session = load(server);
    session.call();
    server.clear();
    for (Server.Variable variable : session.variables()) {
      refuses(server, "free", variable.name());
    }
  }

  private static void refuses(Server server, String... command) throws BenchmarkFailure {
    try {
      server.ask(command);
    } catch (BenchmarkFailure e) {
      if (e.outcome().cause() != Outcome.Cause.ERROR) {
        throw e;
      }
      server.ask("report");
      return;
    }
    require(false, '"' + String.join(" ", command) + "\" was answered without %%% FAILURE");
  }

  private static void require(boolean condition, String otherwise) throws BenchmarkFailure {
    if (!condition) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, otherwise);
    }
  }
}
