package dev.benchline.runner.backend;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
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
 * @param parameters the values that it has in a sweep, in the order that they were swept
 * @param coldCache true to empty the caches before every call
 */
public record Variant(
    String name,
    String backend,
    String compiler,
    List<String> flags,
    List<String> serverOptions,
    Map<String, String> environment,
    @Internal Environment inherited,
    @Internal Map<String, String> parameters,
    @Internal boolean coldCache) {
  public static final Variant PLAIN = new Variant("", "", "", List.of(), List.of(), Map.of());

  @Internal
  public Variant {
    flags = List.copyOf(flags);
    serverOptions = List.copyOf(serverOptions);
    environment = ImmutableSortedMap.copyOf(environment);
    parameters = ImmutableMap.copyOf(parameters);
  }

  public Variant(
      String name,
      String backend,
      String compiler,
      List<String> flags,
      List<String> serverOptions,
      Map<String, String> environment) {
    this(
        name,
        backend,
        compiler,
        flags,
        serverOptions,
        environment,
        Environment.PROCESS,
        Map.of(),
        false);
  }

  /** As it is for a job that has these surroundings. */
  @Internal
  public Variant within(Environment surroundings) {
    return new Variant(
        name,
        backend,
        compiler,
        flags,
        serverOptions,
        environment,
        surroundings,
        parameters,
        coldCache);
  }

  public Variant named(String otherName) {
    return new Variant(
        otherName,
        backend,
        compiler,
        flags,
        serverOptions,
        environment,
        inherited,
        parameters,
        coldCache);
  }

  public Variant withBackend(String otherBackend) {
    return new Variant(
        name,
        otherBackend,
        compiler,
        flags,
        serverOptions,
        environment,
        inherited,
        parameters,
        coldCache);
  }

  public Variant withCompiler(String otherCompiler) {
    return new Variant(
        name,
        backend,
        otherCompiler,
        flags,
        serverOptions,
        environment,
        inherited,
        parameters,
        coldCache);
  }

  public Variant withFlags(List<String> otherFlags) {
    return new Variant(
        name,
        backend,
        compiler,
        otherFlags,
        serverOptions,
        environment,
        inherited,
        parameters,
        coldCache);
  }

  public Variant withServerOptions(List<String> otherOptions) {
    return new Variant(
        name,
        backend,
        compiler,
        flags,
        otherOptions,
        environment,
        inherited,
        parameters,
        coldCache);
  }

  public Variant withVariable(String variable, String value) {
    Map<String, String> variables = new HashMap<>(environment);
    variables.put(variable, value);
    return withEnvironment(variables);
  }

  @Internal
  public Variant withEnvironment(Map<String, String> variables) {
    return new Variant(
        name, backend, compiler, flags, serverOptions, variables, inherited, parameters, coldCache);
  }

  @Internal
  public Variant withParameters(Map<String, String> values) {
    return new Variant(
        name, backend, compiler, flags, serverOptions, environment, inherited, values, coldCache);
  }

  @Internal
  public Variant withColdCache(boolean cold) {
    return new Variant(
        name, backend, compiler, flags, serverOptions, environment, inherited, parameters, cold);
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
        inherited,
        top.parameters.isEmpty() ? parameters : top.parameters,
        coldCache || top.coldCache);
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
