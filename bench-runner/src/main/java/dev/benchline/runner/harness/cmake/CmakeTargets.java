package dev.benchline.runner.harness.cmake;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.store.AtomicFiles;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Asks CMake's file API which executables a project has. */
final class CmakeTargets {
  private static final String API = ".cmake/api/v1";

  private CmakeTargets() {}

  record Target(String name, Path executable, List<Path> sources) {}

  /** Has the next configuration of this folder write what {@link #executables} reads. */
  static void request(Path buildFolder) {
    AtomicFiles.write(buildFolder.resolve(API).resolve("query/codemodel-v2"), out -> {});
  }

  static List<Target> executables(Path sourceFolder, Path buildFolder) {
    Path reply = buildFolder.resolve(API).resolve("reply");
    String index =
        InputPaths.namesIn(reply)
            .filter(name -> name.startsWith("index-"))
            .max(Comparator.naturalOrder())
            .orElseThrow(
                () ->
                    new BenchlineException(
                        "CMake did not describe the project; it must be version 3.14 or later"));
    Function<String, JsonFields> read = name -> new InputFile(reply.resolve(name)).json();
    List<JsonFields> configurations =
        read.apply(read.apply(index).object("reply").object("codemodel-v2").text("jsonFile"))
            .objects("configurations");
    JsonFields release =
        configurations.stream()
            .filter(one -> one.text("name").equals("Release"))
            .findAny()
            .orElse(configurations.get(0));
    return release.objects("targets").stream()
        .map(target -> read.apply(target.text("jsonFile")))
        .filter(target -> target.text("type").equals("EXECUTABLE"))
        .map(
            target ->
                new Target(
                    target.text("name"),
                    buildFolder.resolve(target.objects("artifacts").get(0).text("path")),
                    target.objects("sources").stream()
                        .map(source -> sourceFolder.resolve(source.text("path")).normalize())
                        .toList()))
        .toList();
  }
}
