package dev.benchline.runner.backend;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import dev.benchline.core.ShellWords;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A program to start, with no shell in between.
 *
 * @param folder where it runs; a relative one starts from the working folder
 * @param environment variables to set, beside those that are inherited
 */
public record Command(List<String> words, Path folder, Map<String, String> environment) {
  public Command {
    words = List.copyOf(words);
    environment = ImmutableSortedMap.copyOf(environment);
  }

  /** A command that runs in the working folder. */
  public static Command of(List<String> words, Map<String, String> environment) {
    return new Command(words, Path.of(""), environment);
  }

  /** A script for {@code sh}, which stops at the first error. Further words are its arguments. */
  public static Command shell(String script, Map<String, String> environment) {
    return of(List.of("sh", "-ec", script, "benchline"), environment);
  }

  public Command in(Path otherFolder) {
    return new Command(words, otherFolder, environment);
  }

  /** With more variables, which win over its own. */
  public Command with(Map<String, String> variables) {
    return new Command(
        words,
        folder,
        ImmutableMap.<String, String>builder()
            .putAll(environment)
            .putAll(variables)
            .buildKeepingLast());
  }

  public Command then(List<String> more) {
    return new Command(ImmutableList.copyOf(Iterables.concat(words, more)), folder, environment);
  }

  public Command under(List<String> wrapper) {
    return new Command(ImmutableList.copyOf(Iterables.concat(wrapper, words)), folder, environment);
  }

  @Override
  public String toString() {
    return ShellWords.join(words);
  }
}
