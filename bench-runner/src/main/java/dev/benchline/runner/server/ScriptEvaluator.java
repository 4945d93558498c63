package dev.benchline.runner.server;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.Script;
import dev.benchline.core.value.ElementType;
import dev.benchline.core.value.StoredValue;
import dev.benchline.core.value.Value;
import dev.benchline.core.value.ValueType;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.DataFiles;
import dev.benchline.runner.build.Input;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Evaluates a script input on a server, once, and stores the arguments in files. Reloading a
 * consumed input then costs a read, and cannot clash with the script's variables.
 */
public final class ScriptEvaluator {
  private final Server server;
  private final Path folder;
  private final DataFiles data;
  private final ScriptArguments arguments;

  private ScriptEvaluator(Server server, Path folder, DataFiles data, Workspace workspace) {
    this.server = server;
    this.folder = folder;
    this.data = data;
    this.arguments = new ScriptArguments(server, workspace);
  }

  /** The input as files. Those of a script are written into {@code target}, which it makes. */
  public static Input.Stored stored(
      Input input, Server server, String entry, DataFiles data, Workspace workspace, Path target)
      throws BenchmarkFailure {
    if (!(input instanceof Input.Scripted scripted)) {
      return (Input.Stored) input;
    }
    Signature signature = server.signature(entry);
    ScriptEvaluator evaluator = new ScriptEvaluator(server, scripted.folder(), data, workspace);
    ScriptValue value = evaluator.evaluate(scripted.script(), Map.of());
    if (value instanceof ScriptValue.Compound compound && !compound.isTuple()) {
      throw failure(
          "a record cannot be an input by itself; make it with an entry point, as futhark bench requires");
    }
    target.toFile().mkdirs();
    List<Input.ValueFile> parts = new ArrayList<>();
    for (Server.Variable argument : evaluator.arguments.forCall(signature, List.of(value))) {
      Path file = target.resolve(Integer.toString(parts.size()));
      server.store(file, List.of(argument));
      parts.add(new Input.ValueFile(file, "the script", List.of(argument.type())));
    }
    return new Input.Stored(parts, input.hash());
  }

  private ScriptValue evaluate(Script script, Map<String, ScriptValue> scope)
      throws BenchmarkFailure {
    if (script instanceof Script.Constant constant) {
      return new ScriptValue.Constant(constant.value());
    } else if (script instanceof Script.Text text) {
      return new ScriptValue.Constant(Value.ofString(text.value()));
    } else if (script instanceof Script.Let let) {
      return evaluate(let.body(), bind(let, scope));
    }
    List<ScriptValue> parts = new ArrayList<>();
    for (Script part : script.parts()) {
      parts.add(evaluate(part, scope));
    }
    if (script instanceof Script.Call call) {
      return apply(call.name(), parts, scope);
    } else if (script instanceof Script.Index index) {
      return index(apply(index.array(), List.of(), scope), parts);
    } else if (script instanceof Script.Projection projection) {
      return arguments
          .field(parts.get(0), projection.field())
          .orElseThrow(() -> failure(parts.get(0).type() + " has no field " + projection.field()));
    } else if (script instanceof Script.Fields record) {
      Iterator<ScriptValue> values = parts.iterator();
      return new ScriptValue.Compound(Maps.toMap(record.fields().keySet(), name -> values.next()));
    }
    return ScriptValue.tuple(parts);
  }

  private Map<String, ScriptValue> bind(Script.Let let, Map<String, ScriptValue> scope)
      throws BenchmarkFailure {
    ScriptValue value = evaluate(let.bound(), scope);
    List<ScriptValue> parts = let.names().size() == 1 ? List.of(value) : arguments.parts(value);
    if (parts.size() != let.names().size()) {
      throw failure(
          let.names().size() + " names cannot be bound to a value of type " + value.type());
    }
    Map<String, ScriptValue> inner = new HashMap<>(scope);
    for (int i = 0; i < parts.size(); i++) {
      inner.put(let.names().get(i), parts.get(i));
    }
    return inner;
  }

  private ScriptValue apply(String name, List<ScriptValue> given, Map<String, ScriptValue> scope)
      throws BenchmarkFailure {
    ScriptValue bound = scope.get(name);
    if (bound != null && given.isEmpty()) {
      return bound;
    } else if (bound != null) {
      throw failure(name + " is a variable, and takes no arguments");
    } else if (name.startsWith("$")) {
      return builtIn(name, given);
    }
    Signature signature = server.signature(name);
    List<Server.Variable> inputs = new ArrayList<>(arguments.forCall(signature, given));
    for (int i = 0; i < inputs.size(); i++) {
      if (signature.inputs().get(i).consumed() && !scope.isEmpty()) {
        inputs.set(i, arguments.copy(inputs.get(i)));
      }
    }
    Server.Call call =
        server.call(signature, inputs, server.launch().forSetUp("the script's call of " + name));
    return ScriptValue.tuple(call.results().stream().map(ScriptValue.InServer::new).toList());
  }

  private ScriptValue builtIn(String name, List<ScriptValue> given) throws BenchmarkFailure {
    List<String> texts =
        given.stream()
            .flatMap(value -> asConstant(value).flatMap(Value::asString).stream())
            .toList();
    return switch (name + "/" + (texts.size() == given.size() ? texts.size() : 0)) {
      case "$loaddata/1" -> loadData(DataFiles.resolve(folder, texts.get(0)));
      case "$loadbytes/1" -> loadBytes(DataFiles.resolve(folder, texts.get(0)));
      case "$restore/2" -> restore(texts.get(0), DataFiles.resolve(folder, texts.get(1)));
      default ->
          throw failure(
              "cannot call "
                  + name
                  + " so; there are $loaddata \"FILE\", $loadbytes \"FILE\" and $restore \"TYPE\" \"FILE\"");
    };
  }

  private ScriptValue loadData(Path file) throws BenchmarkFailure {
    List<ScriptValue> values = new ArrayList<>();
    for (StoredValue value : data.values(file)) {
      try {
        values.add(
            value.type().shape().isEmpty()
                ? new ScriptValue.Constant(value.load())
                : new ScriptValue.InFile(value));
      } catch (IOException e) {
        throw BenchlineException.about(file, e);
      }
    }
    return ScriptValue.tuple(values);
  }

  private static ScriptValue loadBytes(Path file) {
    return new ScriptValue.InFile(
        new StoredValue(new ValueType(ElementType.U8, List.of(file.toFile().length())), file, 0));
  }

  private ScriptValue restore(String type, Path file) throws BenchmarkFailure {
    Server.Variable variable = server.newVariable(type);
    server.restore(file, List.of(variable));
    return new ScriptValue.InServer(variable);
  }

  /** Servers have the command from Futhark 0.25.36 on. */
  private ScriptValue index(ScriptValue array, List<ScriptValue> indices) throws BenchmarkFailure {
    List<String> numbers =
        indices.stream()
            .flatMap(index -> asConstant(index).stream())
            .filter(index -> index.type().shape().isEmpty() && index.type().element().isSigned())
            .map(index -> Long.toString(index.element(0)))
            .toList();
    String dimensions = "[]".repeat(indices.size());
    if (!(array instanceof ScriptValue.InServer held)
        || numbers.size() != indices.size()
        || !array.type().startsWith(dimensions)) {
      throw failure(
          "only an array that an entry point gave can be indexed, and only by whole numbers");
    }
    Server.Variable element = server.newVariable(array.type().substring(dimensions.length()));
    server.ask(
        ImmutableList.<String>builder()
            .add("index", element.name(), held.variable().name())
            .addAll(numbers)
            .build());
    return new ScriptValue.InServer(element);
  }

  private static Optional<Value> asConstant(ScriptValue value) {
    return value instanceof ScriptValue.Constant constant
        ? Optional.of(constant.value())
        : Optional.empty();
  }

  private static BenchmarkFailure failure(String problem) {
    return new BenchmarkFailure(Outcome.Cause.DATA, "in the script: " + problem);
  }
}
