package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import dev.benchline.app.config.Project;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.graph.FusionChanges;
import dev.benchline.compare.pass.Divergences;
import dev.benchline.compare.review.ReviewFile;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Environment;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.graph.GraphFiles;
import dev.benchline.core.pass.IrDumps;
import dev.benchline.core.pass.PassLogs;
import dev.benchline.core.profile.Capture;
import dev.benchline.core.profile.ProfileFiles;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.store.Store;
import dev.benchline.core.suite.ScriptParser;
import dev.benchline.core.suite.SourceText;
import dev.benchline.core.suite.Spec;
import dev.benchline.core.value.BinaryValues;
import dev.benchline.core.value.Cursor;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The targets of {@code src/benchmark/fuzz}. Any input must give a result or a clear error. */
public final class Fuzzing {
  private interface Parser {
    Object parse(Path file) throws Exception;
  }

  private static final ImmutableMap<String, Parser> PARSERS =
      ImmutableMap.<String, Parser>builder()
          .put("results", file -> new ResultFiles().read(file))
          .put(
              "saved",
              file ->
                  AbFile.find(file.toString(), new Store(file)).isPresent()
                      ? ""
                      : ReviewFile.read(file))
          .put(
              "profile",
              file ->
                  new ProfileFiles()
                      .open(file).ranks().values().stream().map(Capture.Rank::profile).toList())
          .put("times", file -> new PassLogs().read(file))
          .put("dump", file -> Divergences.of(new IrDumps().read(file), new IrDumps().read(file)))
          .put(
              "graph",
              file -> FusionChanges.of(new GraphFiles().read(file), new GraphFiles().read(file)))
          .put("code", Fuzzing::code)
          .put("script", ScriptParser::read)
          .put("block", file -> Spec.read(file, "--"))
          .put("values", Fuzzing::values)
          .put("config", file -> Project.find(Environment.PROCESS, file, null, null, null))
          .put(
              "entry",
              file ->
                  hidden("backend.cfamily.EntryPoint", "parseAll", "a.c", SourceText.read(file)))
          .put(
              "report",
              file ->
                  hidden("server.ServerReport", "parse", SourceText.read(file).lines().toList()))
          .buildOrThrow();

  /** An input that starts with such a line is a folder, and each of them starts a file in it. */
  private static final Pattern FILE_IN_FOLDER =
      Pattern.compile(
          "^== ((?:\\w[\\w.-]{0,150}/){0,3})(\\w[\\w.-]{0,200}) ==\n", Pattern.MULTILINE);

  private Fuzzing() {}

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    check(System.getProperty("fuzz.parser"), Path.of(System.getProperty("fuzz.file")), input);
  }

  static void check(String parser, Path place, byte[] input) throws Exception {
    Path file;
    try {
      file = write(place, input);
    } catch (FileSystemException fileAndFolderOfOneName) {
      return;
    }
    try {
      assertThat(PARSERS.get(parser).parse(file)).isNotNull();
    } catch (BenchlineException | BenchmarkFailure refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
  }

  private static Path write(Path place, byte[] input) throws IOException {
    FileUtils.deleteQuietly(place.toFile());
    String text = new String(input, ISO_8859_1);
    if (!FILE_IN_FOLDER.matcher(text).lookingAt()) {
      return Files.write(place, input);
    }
    List<MatchResult> headers = FILE_IN_FOLDER.matcher(text).results().toList();
    for (int i = 0; i < headers.size(); i++) {
      MatchResult header = headers.get(i);

      Path folder = Files.createDirectories(place.resolve(header.group(1)));
      int end = i + 1 < headers.size() ? headers.get(i + 1).start() : input.length;
      Files.write(folder.resolve(header.group(2)), Arrays.copyOfRange(input, header.end(), end));
    }
    return place;
  }

  private static Object code(Path folder) {
    return MachineCode.read(InputPaths.inFolder(folder)).reachedFrom(name -> true).values().stream()
        .map(
            routine ->
                List.of(
                    routine.lines(),
                    routine.loopLines(),
                    routine.registers(),
                    routine.stackAccessesInLoops()))
        .toList();
  }

  private static Object values(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      BinaryValues.convert(new Cursor("input", in, 1), file.resolveSibling("converted"));
    }
    return BinaryValues.index(file);
  }

  private static Object hidden(String type, String name, Object... arguments) throws Exception {
    Method method =
        Stream.of(Class.forName("dev.benchline.runner." + type).getDeclaredMethods())
            .filter(one -> one.getName().equals(name))
            .findAny()
            .orElseThrow();
    method.setAccessible(true);
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      Throwables.throwIfInstanceOf(e.getCause(), BenchmarkFailure.class);
      Throwables.throwIfUnchecked(e.getCause());
      throw e;
    }
  }
}
