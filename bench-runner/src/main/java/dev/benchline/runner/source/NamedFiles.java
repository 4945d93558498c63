package dev.benchline.runner.source;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Program;
import dev.benchline.core.suite.Data;
import dev.benchline.core.suite.Dataset;
import dev.benchline.core.suite.Programs;
import dev.benchline.core.suite.Spec;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that test blocks and commands name. */
public final class NamedFiles {
  private static final Pattern WORD =
      Pattern.compile("\"([^\"]*)\"|'([^']*)'|([^\\s;&|<>()'\"=]+)");

  private NamedFiles() {}

  /** The texts of a dataset's input or output that may be the names of files. */
  public static Stream<String> in(@Nullable Data data) {
    return data instanceof Data.InFile file
        ? Stream.of(file.path())
        : data instanceof Data.ScriptFile file
            ? Stream.of(file.path())
            : data instanceof Data.Scripted scripted ? scripted.script().strings() : Stream.empty();
  }

  /** The files that a dataset of a program reads. */
  public static Stream<Path> of(Program program, Dataset dataset) {
    return Stream.concat(in(dataset.input()), in(dataset.expected()))
        .map(name -> new File(program.folder().toFile(), name))
        .filter(File::isFile)
        .map(File::toPath);
  }

  /** The files and folders that are words of a shell script which runs in {@code folder}. */
  public static Stream<Path> inScript(String script, Path folder) {
    return WORD.matcher(script)
        .results()
        .map(word -> word.group().replaceAll("['\"\\x00]|\\$\\{?PWD\\}?/", ""))
        .map(word -> folder.resolve(word).normalize())
        .filter(Files::exists);
  }

  public static Stream<Path> of(SuiteOptions suite, Backends backends, Path start) {
    List<String> present =
        suite.paths.stream().filter(path -> Files.exists(start.resolve(path))).toList();
    return Stream.concat(
        Programs.find(present, start::resolve, suite.root, backends.extensions()).stream()
            .flatMap(
                program ->
                    Stream.concat(
                        Stream.of(
                            program.file(), Path.of(program.file() + "." + suite.tuningExtension)),
                        datasets(program, backends).stream()
                            .flatMap(dataset -> of(program, dataset)))),
        suite.commands().stream()
            .flatMap(command -> inScript(command.build() + "\n" + command.run(), suite.root)));
  }

  /** None, if its test block cannot be read. */
  static List<Dataset> datasets(Program program, Backends backends) {
    String backend = backends.resolve(Variant.PLAIN, program.extension()).orElseThrow().backend();
    try {
      return Spec.read(program.file(), backends.named(backend).commentMarker()).datasets();
    } catch (BenchlineException badTestBlock) {
      return List.of();
    }
  }
}
