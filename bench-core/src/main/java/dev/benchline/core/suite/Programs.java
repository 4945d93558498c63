package dev.benchline.core.suite;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Program;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** Finds the source files under the paths that a user gave. */
public final class Programs {
  private Programs() {}

  /**
   * The files with one of {@code extensions}, each once, by name. Hidden folders and those of
   * installed packages are passed over.
   *
   * @param locate gives the place of a path as it was typed
   * @param root the folder that names start from
   */
  public static List<Program> find(
      List<String> paths, Function<String, Path> locate, Path root, Set<String> extensions) {
    Map<String, Program> byName = new TreeMap<>();
    for (String typed : paths) {
      Path start = locate.apply(typed);
      try {
        Path realRoot = root.toRealPath();
        for (Path found : sources(start, extensions)) {
          // Links to folders are resolved, so that the name does not depend on the way there.
          Path file =
              requireNonNull(found.toAbsolutePath().getParent())
                  .toRealPath()
                  .resolve(found.getFileName());

          String below = start.relativize(found).toString();
          String asTyped =
              below.isEmpty() || typed.endsWith("/") ? typed + below : typed + "/" + below;
          Program program = new Program(file, realRoot, asTyped);
          byName.putIfAbsent(program.name(), program);
        }
      } catch (IOException e) {
        throw BenchlineException.about(start, e);
      }
    }
    return List.copyOf(byName.values());
  }

  private static List<Path> sources(Path start, Set<String> extensions) throws IOException {
    if (Files.isRegularFile(start) && !extensions.contains(MoreFiles.getFileExtension(start))) {
      throw new BenchlineException(
          start
              + ": no backend takes this file; a benchmark ends in ."
              + String.join(", .", new TreeSet<>(extensions)));
    } else if (Files.notExists(start)) {
      throw new NoSuchFileException(start.toString());
    }
    List<Path> sources = new ArrayList<>();
    Files.walkFileTree(
        start,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean hidden = !folder.equals(start) && isForeign(folder);
            return hidden ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile()
                && extensions.contains(MoreFiles.getFileExtension(file))) {
              sources.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            return e instanceof FileSystemLoopException
                ? FileVisitResult.CONTINUE
                : super.visitFileFailed(file, e);
          }
        });
    return sources;
  }

  private static boolean isForeign(Path folder) {
    String name = String.valueOf(folder.getFileName());
    return name.startsWith(".") || name.equals("site-packages") || name.equals("node_modules");
  }
}
