package dev.benchline.runner.harness.jmh;

import com.google.common.base.Suppliers;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Finds the source file of a class, which a recording of Flight Recorder does not name. */
final class JavaSources {
  static final String FILE_NAME = ".*\\.(java|kt|scala|groovy)";

  private final Supplier<List<Path>> files;
  private final Map<String, Optional<Path>> found = new ConcurrentHashMap<>();

  JavaSources(Path folder) {
    this.files = Suppliers.memoize(() -> filesBelow(folder));
  }

  /** Empty for a class of a library. */
  Optional<Path> fileOf(String className) {
    return found.computeIfAbsent(className.replaceFirst("\\$.*", ""), this::search);
  }

  private Optional<Path> search(String outerClass) {
    int dot = outerClass.lastIndexOf('.');
    String folder = outerClass.substring(0, Math.max(0, dot)).replace('.', '/');
    String name = Pattern.quote(outerClass.substring(dot + 1).replaceFirst("Kt$", ""));
    List<Path> inPackage =
        files.get().stream()
            .filter(file -> folder.isEmpty() || file.resolveSibling("").endsWith(folder))
            .toList();
    SourceSearch declaring =
        SourceSearch.of(FILE_NAME, "\\b(class|interface|enum|record|object)\\s+" + name + "\\b");
    return inPackage.stream()
        .filter(file -> String.valueOf(file.getFileName()).matches(name + "\\.\\w+"))
        .findFirst()
        .or(() -> inPackage.stream().filter(declaring::matches).findFirst());
  }

  private static List<Path> filesBelow(Path folder) {
    return SourceSearch.files(folder).filter(file -> file.toString().matches(FILE_NAME)).toList();
  }
}
