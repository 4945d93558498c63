package dev.benchline.runner.backend;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.Environment;
import dev.benchline.core.Internal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One way to build and start programs. An empty text leaves the choice to Benchline.
 *
 * @param name tells its series apart from those of other variants; empty for the plain one
 * @param backend by default, the first backend that takes the file's extension
 * @param compiler a path, or a name to look up on {@code PATH}; by default the backend's own
 * @param environment set for the compiler and for the server
 */
public record Variant(
    String name,
    String backend,
    String compiler,
    List<String> flags,
    List<String> serverOptions,
    Map<String, String> environment,
    @Internal Environment inherited) {
  public static final Variant PLAIN = new Variant("", "", "", List.of(), List.of(), Map.of());

  @Internal
  public Variant {
    flags = List.copyOf(flags);
    serverOptions = List.copyOf(serverOptions);
    environment = ImmutableSortedMap.copyOf(environment);
  }

  public Variant(
      String name,
      String backend,
      String compiler,
      List<String> flags,
      List<String> serverOptions,
      Map<String, String> environment) {
    this(name, backend, compiler, flags, serverOptions, environment, Environment.PROCESS);
  }

  /** As it is for a job that has these surroundings. */
  @Internal
  public Variant within(Environment surroundings) {
    return new Variant(name, backend, compiler, flags, serverOptions, environment, surroundings);
  }

  public Variant named(String otherName) {
    return new Variant(otherName, backend, compiler, flags, serverOptions, environment, inherited);
  }

  public Variant withBackend(String otherBackend) {
    return new Variant(name, otherBackend, compiler, flags, serverOptions, environment, inherited);
  }

  public Variant withCompiler(String otherCompiler) {
    return new Variant(name, backend, otherCompiler, flags, serverOptions, environment, inherited);
  }

  public Variant withFlags(List<String> otherFlags) {
    return new Variant(name, backend, compiler, otherFlags, serverOptions, environment, inherited);
  }

  public Variant withServerOptions(List<String> otherOptions) {
    return new Variant(name, backend, compiler, flags, otherOptions, environment, inherited);
  }

  public Variant withVariable(String variable, String value) {
    Map<String, String> variables = new HashMap<>(environment);
    variables.put(variable, value);
    return new Variant(name, backend, compiler, flags, serverOptions, variables, inherited);
  }

  @Internal
  public Variant withoutVariable(String variable) {
    return new Variant(
        name,
        backend,
        compiler,
        flags,
        serverOptions,
        Maps.filterKeys(environment, other -> !other.equals(variable)),
        inherited);
  }

  /** This variant, overridden by what {@code top} sets. Flags and server options add up. */
  public Variant overlaidWith(Variant top) {
    Map<String, String> variables = new HashMap<>(environment);
    variables.putAll(top.environment);
    return new Variant(
        top.name.isEmpty() ? name : top.name,
        top.backend.isEmpty() ? backend : top.backend,
        top.compiler.isEmpty() ? compiler : top.compiler,
        ImmutableList.copyOf(Iterables.concat(flags, top.flags)),
        ImmutableList.copyOf(Iterables.concat(serverOptions, top.serverOptions)),
        variables,
        inherited);
  }

  /** The value that a compiler or server of this variant sees. */
  public Optional<String> variable(String variable) {
    return Optional.ofNullable(environment.get(variable)).or(() -> inherited.variable(variable));
  }

  /** Those of {@code variables} that are set, with the values that a compiler sees. */
  public Map<String, String> variables(List<String> variables) {
    Map<String, String> found = new TreeMap<>();
    variables.forEach(name -> variable(name).ifPresent(value -> found.put(name, value)));
    return found;
  }
}
