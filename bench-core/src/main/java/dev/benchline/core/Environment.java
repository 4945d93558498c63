package dev.benchline.core;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What Benchline takes from its surroundings: the working folder, the variables, the date and the
 * machine.
 */
@Internal
public record Environment(
    Path folder, Map<String, String> variables, Clock clock, Executor executor) {
  /** Those of this process. */
  public static final Environment PROCESS =
      new Environment(
          Path.of("").toAbsolutePath(), System.getenv(), Clock.systemUTC(), LocalExecutor.INSTANCE);

  public Environment {
    variables = ImmutableMap.copyOf(variables);
  }

  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name));
  }

  /**
   * The file that a typed path stands for. It stays as typed where Java would find it so, since
   * messages show it.
   */
  public Path locate(Path typed) {
    return folder.equals(PROCESS.folder) ? typed : folder.resolve(typed);
  }

  public Path locate(String typed) {
    return locate(Path.of(typed));
  }

  /** A process that inherits these variables. A relative {@code where} starts from the folder. */
  public ProcessBuilder process(List<String> words, Path where) {
    ProcessBuilder process = new ProcessBuilder(words).directory(folder.resolve(where).toFile());
    // An inherited value that is left alone keeps its bytes, whatever their encoding.
    process.environment().keySet().retainAll(variables.keySet());
    process
        .environment()
        .putAll(
            Maps.filterEntries(
                variables, one -> !one.getValue().equals(System.getenv(one.getKey()))));
    return process;
  }

  /** Leaves the variables out, since they may hold secrets. */
  @Override
  public String toString() {
    return "in " + folder;
  }
}
