package dev.benchline.cli;

import static java.util.stream.Collectors.toSet;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;

/**
 * The command line of {@code run} or {@code ab} as the user gave it, so that it can be started
 * elsewhere.
 */
record TypedCommand(CommandLine.Model.CommandSpec spec) {
  /** The long names of the options that were given. */
  Set<String> options() {
    return spec.options().stream()
        .filter(option -> !values(option).isEmpty())
        .map(CommandLine.Model.OptionSpec::longestName)
        .collect(toSet());
  }

  List<String> paths() {
    return spec.positionalParameters().stream()
        .flatMap(paths -> paths.originalStringValues().stream())
        .toList();
  }

  /** All its words, from the launcher's path on. */
  List<String> without(Set<String> leftOut) {
    List<String> words = new ArrayList<>(List.of(launcher().toString(), spec.name()));
    for (CommandLine.Model.OptionSpec option : spec.options()) {
      String name = option.longestName();
      if (!leftOut.contains(name)) {
        values(option)
            .forEach(
                value ->
                    words.addAll(option.arity().max() == 0 ? List.of(name) : List.of(name, value)));
      }
    }
    words.add("--");
    words.addAll(paths());
    return words;
  }

  /** Picocli keeps no record of an option that consumes its own words. */
  private static List<String> values(CommandLine.Model.OptionSpec option) {
    return option.parameterConsumer() == null ? option.originalStringValues() : option.getValue();
  }

  private static Path launcher() {
    URI jar = URI.create(Main.class.getProtectionDomain().getCodeSource().getLocation().toString());
    return Path.of(jar).resolve("../../bin/benchline").normalize();
  }
}
