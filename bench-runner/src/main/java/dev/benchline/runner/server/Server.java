package dev.benchline.runner.server;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Excerpt;
import dev.benchline.runner.exec.Exits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A running server, and the commands of the protocol in both its dialects. */
public final class Server implements AutoCloseable {

  private final Launch launch;
  private final JobContext job;
  private Connection connection;
  private int variables;

  /** A value that lives in the server. */
  record Variable(String name, String type) {}

  /** What a call gave. */
  record Call(List<Variable> results, CallTime time) {}

  public Server(Launch launch, JobContext job) throws BenchmarkFailure {
    this.launch = launch;
    this.job = job;
    this.connection = connect(launch, job);
  }

  private static Connection connect(Launch launch, JobContext job) throws BenchmarkFailure {
    Connection started = new Connection(launch.command(), launch.profiling(), job);
    try {
      started.awaitReady(launch.forSetUp("starting"));
      return started;
    } catch (BenchmarkFailure e) {
      started.close();
      throw e;
    }
  }

  Launch launch() {
    return launch;
  }

  public Excerpt output() {
    return connection.output();
  }

  /** Must come before anything is loaded, since finding the dialect may restart the server. */
  @CanIgnoreReturnValue
  Signature signature(String entry) throws BenchmarkFailure {
    return launch.signatures().get(entry, () -> askSignature(entry));
  }

  private Signature askSignature(String entry) throws BenchmarkFailure {
    List<Signature.Parameter> inputs =
        ask("inputs", entry).stream().map(Signature.Parameter::parse).toList();
    return new Signature(
        entry, inputs, outputs(entry).stream().map(Signature::withoutStar).toList());
  }

  private List<String> outputs(String entry) throws BenchmarkFailure {
    if (launch.dialect().isSingleResult()) {
      return ask("output", entry);
    }
    try {
      return ask("outputs", entry);
    } catch (BenchmarkFailure e) {
      if (!e.outcome().message().contains("Unknown command")) {
        throw e;
      }
      launch.dialect().useSingleResult();
      connection.close();
      connection = connect(launch, job);
      return ask("output", entry);
    }
  }

  Variable newVariable(String type) {
    return new Variable("v" + variables++, type);
  }

  void restore(Path file, List<Variable> into) throws BenchmarkFailure {
    List<String> words =
        new ArrayList<>(List.of("restore", job.isolation().reach(file).toString()));
    into.forEach(variable -> words.addAll(List.of(variable.name, variable.type)));
    ask(words);
  }

  void store(Path file, List<Variable> values) throws BenchmarkFailure {
    ask(withNames(List.of("store", file.toString()), values));
  }

  void free(List<Variable> values) throws BenchmarkFailure {
    if (!values.isEmpty()) {
      ask(withNames(List.of("free"), values));
    }
  }

  Call call(Signature signature, List<Variable> arguments, TimeLimit limit)
      throws BenchmarkFailure {
    List<Variable> results = signature.outputs().stream().map(this::newVariable).toList();
    return new Call(
        results, timing(connection.send(callCommand(signature, results, arguments), limit)));
  }

  /** Makes a call whose results are not wanted, and gives its time. */
  CallTime callAndFree(Signature signature, List<Variable> arguments, TimeLimit limit)
      throws BenchmarkFailure {
    List<Variable> results = signature.outputs().stream().map(this::newVariable).toList();
    List<String> call = callCommand(signature, results, arguments);
    List<Reply> replies =
        connection.sendTogether(
            results.isEmpty() ? List.of(call) : List.of(call, withNames(List.of("free"), results)),
            limit);
    CallTime time = timing(replies.get(0));
    succeeded(replies.get(replies.size() - 1));
    return time;
  }

  /** Frees every variable, resets the peak memory, and stops recording events. */
  void clear() throws BenchmarkFailure {
    for (Reply reply :
        connection.sendTogether(
            List.of(List.of("clear"), List.of("pause_profiling")), launch.forSetUp("\"clear\""))) {
      succeeded(reply);
    }
  }

  private static List<String> callCommand(
      Signature signature, List<Variable> results, List<Variable> arguments) {
    return withNames(withNames(List.of("call", signature.entry()), results), arguments);
  }

  private CallTime timing(Reply reply) throws BenchmarkFailure {
    return CallTime.parse(succeeded(reply), output()::writeLine);
  }

  Optional<Schedule> schedule() {
    return Schedule.atRest(connection.processId());
  }

  /** A call's results as separate values, whichever the dialect. */
  List<Variable> unpacked(List<Variable> results) throws BenchmarkFailure {
    return launch.dialect().isSingleResult() && results.size() == 1
        ? tupleParts(results.get(0)).orElse(results)
        : results;
  }

  Optional<List<Variable>> tupleParts(Variable value) throws BenchmarkFailure {
    Map<String, String> fields = fields(value.type).orElse(null);
    if (fields == null
        || fields.size() == 1
        || !fields.keySet().equals(Set.copyOf(positions(fields.size())))) {
      return Optional.empty();
    }
    List<Variable> parts = new ArrayList<>();
    for (String field : positions(fields.size())) {
      parts.add(project(value, field, requireNonNull(fields.get(field))));
    }
    return Optional.of(parts);
  }

  static List<String> positions(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  /** A record's field names and types, in the server's order; empty for any other type. */
  Optional<Map<String, String>> fields(String type) throws BenchmarkFailure {
    Reply reply = connection.send(List.of("fields", type), launch.forSetUp("\"fields\""));
    Map<String, String> fields = new LinkedHashMap<>();
    for (String line : reply.lines()) {
      int space = line.indexOf(' ');
      fields.put(line.substring(0, Math.max(space, 0)), line.substring(space + 1));
    }
    return reply.failure() == null ? Optional.of(fields) : Optional.empty();
  }

  Variable project(Variable record, String field, String type) throws BenchmarkFailure {
    Variable part = newVariable(type);
    ask("project", part.name, record.name, field);
    return part;
  }

  Variable construct(String type, List<Variable> fields) throws BenchmarkFailure {
    Variable record = newVariable(type);
    ask(withNames(List.of("new", record.name, type), fields));
    return record;
  }

  @CanIgnoreReturnValue
  List<String> ask(String... words) throws BenchmarkFailure {
    return ask(List.of(words));
  }

  @CanIgnoreReturnValue
  List<String> ask(List<String> words) throws BenchmarkFailure {
    return succeeded(connection.send(words, launch.forSetUp('"' + words.get(0) + '"')));
  }

  @CanIgnoreReturnValue
  private static List<String> succeeded(Reply reply) throws BenchmarkFailure {
    String failure = reply.failure();
    if (failure != null) {
      throw new BenchmarkFailure(Outcome.Cause.ERROR, failure);
    }
    return reply.lines();
  }

  private static List<String> withNames(List<String> words, List<Variable> variables) {
    List<String> all = new ArrayList<>(words);
    variables.forEach(variable -> all.add(variable.name));
    return all;
  }

  void requireCleanExit() throws BenchmarkFailure {
    int status = connection.end(Comparators.min(launch.timeout(), Connection.PATIENCE));
    if (status != 0) {
      throw new BenchmarkFailure(
          Outcome.Cause.CRASH,
          status == 137 ? "it went on running" : "it " + Exits.describe(status));
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
