package dev.benchline.runner.harness.jmh;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.benchline.core.file.InputPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * Compiled benchmarks, with all that they need.
 *
 * @param folder where they run
 */
record ClassPath(Path folder, List<Path> entries) {
  /** JMH's annotation processor writes this. */
  static final String BENCHMARK_LIST = "META-INF/BenchmarkList";

  static final String MAIN = "org.openjdk.jmh.Main";

  /** A jar that lacks JMH is given the other jars of its folder, and of those below it. */
  static ClassPath ofJar(Path jar, Path folder) {
    return new ClassPath(
        folder,
        isSelfContained(jar)
            ? List.of(jar)
            : Stream.concat(Stream.of(jar), jarsBelow(jar.resolveSibling("")).stream())
                .distinct()
                .toList());
  }

  static boolean hasBenchmarks(Path entry) {
    return holds(entry, BENCHMARK_LIST);
  }

  static boolean isSelfContained(Path jar) {
    return holds(jar, MAIN.replace('.', '/') + ".class");
  }

  static boolean holds(Path entry, String file) {
    if (Files.isDirectory(entry)) {
      return Files.exists(entry.resolve(file));
    }
    try (ZipFile jar = new ZipFile(entry.toFile())) {
      return jar.getEntry(file) != null;
    } catch (IOException noJar) {
      return false;
    }
  }

  /** Hidden folders, which hold the caches of build tools, are skipped. */
  static List<Path> jarsBelow(Path folder) {
    Traverser<Path> files =
        Traverser.forTree(
            parent ->
                InputPaths.namesIn(parent)
                    .filter(name -> !name.toString().startsWith("."))
                    .map(parent::resolve)
                    .filter(child -> !(Files.isSymbolicLink(child) && Files.isDirectory(child)))
                    .toList());
    return Streams.stream(files.depthFirstPreOrder(folder))
        .filter(file -> file.toString().endsWith(".jar"))
        .toList();
  }

  ClassPath with(Path entry) {
    return new ClassPath(folder, Stream.concat(entries.stream(), Stream.of(entry)).toList());
  }

  /** As {@code java} and {@code javac} take it. */
  List<String> options() {
    return List.of("-cp", entries.stream().map(Path::toString).collect(joining(":")));
  }
}
