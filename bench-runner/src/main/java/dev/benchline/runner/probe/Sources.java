package dev.benchline.runner.probe;

import dev.benchline.core.Internal;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.stack.Frame;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.exec.Isolation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a side's own code from that of libraries, and names its files. */
public final class Sources {
  private static final Pattern TOOLCHAIN_FILE =
      Pattern.compile(
          "/(usr|rustc|rust/deps)/.*|.*/(\\.cargo/(registry|git)|\\.rustup|pkg/mod|site-packages|lib/python[\\d.]+|go/src)/.*|<.*");
  private static final Pattern SYSTEM_MODULE =
      Pattern.compile("\\[.*|(/usr)?/lib\\w*/.*|.*/lib(c|m|stdc\\+\\+|gcc_s|gomp|omp)[.-][^/]*");
  private static final Pattern LIBRARY_FUNCTION =
      Pattern.compile(
          "<*&?(std|core|alloc|hashbrown|test|criterion|benchmark|Catch|__gnu_cxx)::.*|(runtime|testing)\\..*|__(rust|rdl).*|_start|.*@plt|bl_(?!call_).*");

  private final @Nullable Path top;
  private final Path root;
  private final Isolation isolation;
  private final Map<String, Path> named = new HashMap<>();

  /**
   * @param top the folder that holds all the side's files; null if that is not known
   * @param root the folder from which files are named
   */
  public Sources(@Nullable Path top, Path root) {
    this(top, root, Isolation.NONE);
  }

  /** For a side whose debug information has the paths that its processes saw. */
  @Internal
  public Sources(@Nullable Path top, Path root, Isolation isolation) {
    this.isolation = isolation;
    this.top = top;
    this.root = root;
  }

  /**
   * The file of a module that a profiler names. Some names, such as {@code [vdso]}, are no paths.
   */
  static Path fileOf(String module, Tools tools) {
    return module.startsWith("/") ? tools.locate(Path.of(module)) : Path.of(module);
  }

  static boolean isSystem(String module) {
    return SYSTEM_MODULE.matcher(module).matches();
  }

  /** {@code file} is as the debug information has it, or empty. */
  public Frame frame(String function, String symbol, String file, int line, boolean isInlined) {
    Path path = root.resolve(isolation.withOwnPaths(file)).normalize();
    boolean isInProject = top == null || path.startsWith(top);
    boolean isToolchain =
        TOOLCHAIN_FILE
            .matcher(path.startsWith(root) ? root.relativize(path).toString() : path.toString())
            .matches();
    boolean isOwn =
        !LIBRARY_FUNCTION.matcher(function).matches()
            && (file.isEmpty() || (isInProject && !isToolchain));
    if (!isOwn || file.isEmpty()) {
      return new Frame(function, symbol, "", 0, isInlined, isOwn);
    }
    named.put(name(file), path);
    return new Frame(function, symbol, name(file), line, isInlined, true);
  }

  /** As reports name a file of the debug information. */
  public String name(String file) {
    Path path = root.resolve(isolation.withOwnPaths(file)).normalize();
    return String.valueOf(
        path.startsWith(top == null ? root : top) ? root.relativize(path) : path.getFileName());
  }

  List<String> lines(String name) {
    return Optional.ofNullable(named.get(name))
        .filter(Files::isRegularFile)
        .map(file -> TextLines.all(new InputFile(file)))
        .orElse(List.of());
  }
}
