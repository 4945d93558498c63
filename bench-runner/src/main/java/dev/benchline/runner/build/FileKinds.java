package dev.benchline.runner.build;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Tells what a file that git does not track is, from its name and its first bytes. */
public final class FileKinds {
  private static final Pattern BUILT =
      Pattern.compile(
          ".*\\.(o|obj|lo|la|a|so|d|gch|pch|pcm|bc|class|jar|pyc|rlib|rmeta|hi|mod|wasm|cubin|gcda|gcno|so(\\.\\d+)+)(?<!^go\\.mod)|CMakeCache\\.txt|build\\.ninja|\\.ninja_\\w+");
  private static final Pattern CODE =
      Pattern.compile(
          "(?i).*\\.(c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|def|s|asm|ll|ptx|cu|cuh|cl|fut|mlir|td|py|pyx|rs|go|java|kt|scala|[cm]?js|ts|hs|ml|zig|swift|f|f90|rb|pl|lua|jl|sh|mk|cmake)|(gnu)?makefile");

  /** Packaging tools write these, and a package cannot be imported without them. */
  private static final Pattern VERSION_MODULE = Pattern.compile("_*version_*\\.py");

  private static final ImmutableList<String> BUILD_MARKERS =
      ImmutableList.of("CMakeCache.txt", "build.ninja", "CACHEDIR.TAG");
  private static final ImmutableList<String> ENVIRONMENT_MARKERS =
      ImmutableList.of("pyvenv.cfg", "conda-meta");

  private FileKinds() {}

  /** An object, a library, an executable, or a build system's memory of an earlier build. */
  public static boolean isBuilt(Path file) {
    return BUILT.matcher(name(file)).matches() || Elf.isElf(file);
  }

  /**
   * As {@link #isBuilt} or {@link #isCode}, or a script. It reads only files that can be run, so it
   * is quick on much data.
   */
  public static boolean isCodeOrBuilt(Path file) {
    return isCode(file)
        || BUILT.matcher(name(file)).matches()
        || (Files.isExecutable(file)
            && Files.isRegularFile(file)
            && (Elf.isElf(file) || new InputFile(file).beginning(2).startsWith("#!")));
  }

  public static boolean isCode(Path file) {
    return CODE.matcher(name(file)).matches() && !VERSION_MODULE.matcher(name(file)).matches();
  }

  public static boolean isBuildFolder(Path folder) {
    return name(folder).equals("CMakeFiles") || hasAny(folder, BUILD_MARKERS);
  }

  /** A Python environment, which holds its own path and so cannot be copied. */
  public static boolean isEnvironment(Path folder) {
    return hasAny(folder, ENVIRONMENT_MARKERS);
  }

  private static boolean hasAny(Path folder, List<String> names) {
    return names.stream().map(folder::resolve).anyMatch(Files::exists);
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }
}
