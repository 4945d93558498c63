package dev.benchline.cli;

import com.google.common.collect.ImmutableSet;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.store.Records;
import dev.benchline.runner.build.FileKinds;
import dev.benchline.runner.source.Definitions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Hands out a command's output files, and sees that none replaces an input or another output. */
final class OutputFiles {
  private static final ImmutableSet<String> READING_OPTIONS =
      ImmutableSet.of(
          "--base",
          "--spec-file",
          "--template",
          "--durations",
          "--compiler",
          "--reference-compiler",
          "--runner");

  /** No command reads these from a folder, so a report may lie beside the results that it is of. */
  private static final Pattern REPORT = Pattern.compile("(?i).*\\.(md|html|xlsx|svg)");

  private final Environment environment;
  private final List<OutputFile> outputs = new ArrayList<>();
  private final List<Predicate<Path>> inputs = new ArrayList<>();

  OutputFiles(CommandLine.Model.CommandSpec command, Environment environment) {
    this.environment = environment;
    Stream<CommandLine.Model.ArgSpec> read =
        Stream.concat(
            command.positionalParameters().stream()
                .filter(unused -> !(command.userObject() instanceof ExportCommand)),
            command.options().stream()
                .filter(option -> READING_OPTIONS.contains(option.longestName())));
    // The folders of a suite hold all sorts, and the suite itself says which files it needs.
    boolean readsFolders =
        command.mixins().values().stream()
            .noneMatch(mixin -> mixin.userObject() instanceof SuiteFlags);
    read.flatMap(argument -> argument.originalStringValues().stream())
        .forEach(
            typed ->
                inputs.add(
                    file -> isNamedBy(environment.locate(typed).toString(), readsFolders, file)));
  }

  private static boolean isNamedBy(String typed, boolean readsFolders, Path file) {
    Path path = Path.of(typed);
    if (!Files.isDirectory(path) && !InputPaths.isWildcard(typed)) {
      return isSame(path, file);
    } else if (!readsFolders || REPORT.matcher(file.toString()).matches()) {
      return false;
    }
    return (Files.isDirectory(path) ? InputPaths.inFolder(path) : InputPaths.matching(typed))
        .stream().anyMatch(input -> isSame(input, file));
  }

  /** Keeps earlier and later outputs off some files, which are listed only if an output exists. */
  void protect(Supplier<Stream<Path>> files) {
    inputs.add(file -> files.get().anyMatch(input -> isSame(input, file)));
    outputs.forEach(this::check);
  }

  /** Checks the file now, since the work may take hours. */
  OutputFile named(Path path) {
    OutputFile file = new OutputFile(environment.locate(path));
    if (!file.isDevice()) {
      check(file);
      if (outputs.stream().anyMatch(other -> other.target().equals(file.target()))) {
        throw new BenchlineException(path + ": named for two outputs; give each its own file");
      }
      outputs.add(file);
    }
    return file;
  }

  Optional<OutputFile> ifNamed(@Nullable Path path) {
    return Optional.ofNullable(path).map(this::named);
  }

  private void check(OutputFile output) {
    Path file = output.target();
    String what =
        Records.isPartOfAStore(file)
            ? "part of a store"
            : !Files.exists(file)
                ? null
                : FileKinds.isCode(file) || file.endsWith(Definitions.FILE_NAME)
                    ? "a source file"
                    : inputs.stream().anyMatch(input -> input.test(file))
                        ? "an input of this command"
                        : null;
    if (what != null) {
      throw new BenchlineException(
          output.path() + " is " + what + ", and an output may not replace it; name another file");
    }
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException absent) {
      return false;
    }
  }
}
