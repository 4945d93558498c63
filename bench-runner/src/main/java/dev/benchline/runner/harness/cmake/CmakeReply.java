package dev.benchline.runner.harness.cmake;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.store.AtomicFiles;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What CMake's file API says of a configured project.
 *
 * @param cache its entries
 */
record CmakeReply(String buildType, List<Target> targets, List<JsonFields> cache) {
  private static final String API = ".cmake/api/v1";
  private static final String CODE_MODEL = "codemodel-v2";
  private static final String CACHE = "cache-v2";

  /**
   * @param folder that of the file that defines it
   * @param dependencies the ids of all the targets that it needs, however indirectly
   */
  record Target(
      String id,
      String name,
      Path folder,
      Optional<Path> executable,
      List<Path> sources,
      List<String> dependencies,
      String linkLine) {}

  /** Has the next configuration of this folder write what {@link #read} reads. */
  static void request(Path buildFolder) {
    for (String query : List.of(CODE_MODEL, CACHE)) {
      AtomicFiles.write(buildFolder.resolve(API).resolve("query").resolve(query), out -> {});
    }
  }

  static CmakeReply read(Path sourceFolder, Path buildFolder) {
    Path reply = buildFolder.resolve(API).resolve("reply");
    Function<String, JsonFields> read = name -> new InputFile(reply.resolve(name)).json();
    JsonFields index =
        InputPaths.namesIn(reply)
            .filter(name -> name.startsWith("index-"))
            .max(Comparator.naturalOrder())
            .map(name -> read.apply(name).object("reply"))
            .orElseThrow(
                () ->
                    new BenchlineException(
                        "CMake did not describe the project; it must be version 3.14 or later"));
    List<JsonFields> configurations =
        read.apply(index.object(CODE_MODEL).text("jsonFile")).objects("configurations");
    JsonFields release =
        configurations.stream()
            .filter(one -> one.text("name").equals("Release"))
            .findAny()
            .orElse(configurations.get(0));
    return new CmakeReply(
        release.text("name"),
        release.objects("targets").stream()
            .map(one -> target(read.apply(one.text("jsonFile")), sourceFolder, buildFolder))
            .toList(),
        read.apply(index.object(CACHE).text("jsonFile")).objects("entries"));
  }

  private static Target target(JsonFields json, Path sourceFolder, Path buildFolder) {
    return new Target(
        json.text("id"),
        json.text("name"),
        sourceFolder.resolve(json.object("paths").text("source")).normalize(),
        json.text("type").equals("EXECUTABLE")
            ? Optional.of(inside(json.objects("artifacts").get(0).text("path"), buildFolder))
            : Optional.empty(),
        json.objects("sources").stream()
            .map(source -> inside(source.text("path"), sourceFolder))
            .toList(),
        json.objects("dependencies").stream().map(one -> one.text("id")).toList(),
        json.node().at("/link/commandFragments").toString());
  }

  private static Path inside(String path, Path folder) {
    return folder.resolve(path).normalize();
  }

  Stream<Path> sourcesWithLibraries(Target target) {
    return targets.stream()
        .filter(
            one ->
                one.id.equals(target.id)
                    || (one.executable.isEmpty() && target.dependencies.contains(one.id)))
        .flatMap(one -> one.sources.stream());
  }
}
