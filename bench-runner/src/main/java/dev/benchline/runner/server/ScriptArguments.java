package dev.benchline.runner.server;

import static java.util.stream.Collectors.joining;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.store.AtomicFiles;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.value.ElementType;
import dev.benchline.core.value.Value;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gets script values into the server, as the types that an entry point takes. */
final class ScriptArguments {
  private final Server server;
  private final Workspace workspace;

  ScriptArguments(Server server, Workspace workspace) {
    this.server = server;
    this.workspace = workspace;
  }

  /** A single tuple may supply all the arguments. */
  List<Server.Variable> forCall(Signature signature, List<ScriptValue> given)
      throws BenchmarkFailure {
    List<Signature.Parameter> parameters = signature.inputs();
    List<ScriptValue> values =
        given.size() == 1 && parameters.size() != 1 ? parts(given.get(0)) : given;
    List<Server.Variable> arguments = new ArrayList<>();
    for (int i = 0; i < values.size() && values.size() == parameters.size(); i++) {
      asType(values.get(i), parameters.get(i).type()).ifPresent(arguments::add);
    }
    if (arguments.size() != parameters.size() || values.size() != parameters.size()) {
      throw new BenchmarkFailure(
          Outcome.Cause.DATA,
          "%s takes (%s), but the script gives it (%s)"
              .formatted(
                  signature.entry(),
                  String.join(", ", signature.inputTypes()),
                  values.stream().map(ScriptValue::type).collect(joining(", "))));
    }
    return arguments;
  }

  /** The parts of a tuple; any other value alone. */
  List<ScriptValue> parts(ScriptValue value) throws BenchmarkFailure {
    if (value instanceof ScriptValue.Compound compound && compound.isTuple()) {
      return List.copyOf(compound.fields().values());
    } else if (value instanceof ScriptValue.InServer held) {
      List<Server.Variable> parts =
          server.tupleParts(held.variable()).orElse(List.of(held.variable()));
      return parts.stream().<ScriptValue>map(ScriptValue.InServer::new).toList();
    }
    return List.of(value);
  }

  Optional<ScriptValue> field(ScriptValue record, String name) throws BenchmarkFailure {
    if (record instanceof ScriptValue.Compound compound) {
      return Optional.ofNullable(compound.fields().get(name));
    } else if (record instanceof ScriptValue.InServer held) {
      String type = server.fields(held.type()).orElse(Map.of()).get(name);
      if (type != null) {
        return Optional.of(new ScriptValue.InServer(server.project(held.variable(), name, type)));
      }
    }
    return Optional.empty();
  }

  /** A copy that a call may consume while the script still uses the original. */
  Server.Variable copy(Server.Variable original) throws BenchmarkFailure {
    Path file = workspace.newPath("copy");
    server.store(file, List.of(original));
    return restoreAndDelete(file, original.type());
  }

  private Optional<Server.Variable> asType(ScriptValue value, String type) throws BenchmarkFailure {
    boolean sameType = Signature.fits(value.type(), type);
    if (value instanceof ScriptValue.InServer held && sameType) {
      return Optional.of(held.variable());
    } else if (value instanceof ScriptValue.InFile stored) {
      return sameType ? Optional.of(send(stored.value()::writeBinary, type)) : Optional.empty();
    } else if (value instanceof ScriptValue.Constant constant) {
      Optional<Value> fitted =
          sameType ? Optional.of(constant.value()) : coerce(constant.value(), type);
      return fitted.isPresent()
          ? Optional.of(send(fitted.get()::writeBinary, type))
          : Optional.empty();
    }
    return asRecord(value, type);
  }

  private static Optional<Value> coerce(Value value, String type) {
    return ElementType.named(type.replace("[]", ""))
        .flatMap(value::coerceTo)
        .filter(coerced -> coerced.type().withoutSizes().equals(type));
  }

  private Optional<Server.Variable> asRecord(ScriptValue value, String type)
      throws BenchmarkFailure {
    Map<String, String> wanted = server.fields(type).orElse(null);
    if (wanted == null
        || (value instanceof ScriptValue.Compound compound
            && compound.fields().size() != wanted.size())) {
      return Optional.empty();
    }
    List<Server.Variable> fields = new ArrayList<>();
    for (Map.Entry<String, String> field : wanted.entrySet()) {
      Optional<ScriptValue> part = field(value, field.getKey());
      if (part.isPresent()) {
        asType(part.get(), field.getValue()).ifPresent(fields::add);
      }
    }
    return fields.size() == wanted.size()
        ? Optional.of(server.construct(type, fields))
        : Optional.empty();
  }

  private Server.Variable send(AtomicFiles.Content value, String type) throws BenchmarkFailure {
    Path file = workspace.newPath("argument");
    try (OutputStream out = Files.newOutputStream(file)) {
      value.writeTo(out);
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
    return restoreAndDelete(file, type);
  }

  private Server.Variable restoreAndDelete(Path file, String type) throws BenchmarkFailure {
    Server.Variable variable = server.newVariable(type);
    server.restore(file, List.of(variable));
    Workspace.delete(file);
    return variable;
  }
}
