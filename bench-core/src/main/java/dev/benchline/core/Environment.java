package dev.benchline.core;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;

/** What Benchline takes from its surroundings: the working folder, the variables and the time. */
@Internal
public record Environment(Path folder, Map<String, String> variables, Clock clock) {
  /** Those of this process. */
  public static final Environment PROCESS =
      new Environment(Path.of("").toAbsolutePath(), System.getenv(), Clock.systemUTC());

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

  /** Leaves the variables out, since they may hold secrets. */
  @Override
  public String toString() {
    return "in " + folder;
  }
}
