package dev.benchline.runner.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the backends that make native executables share. */
@Internal
public final class NativeCode {
  /** The variables through which gcc and clang find headers, libraries and their own parts. */
  public static final ImmutableList<String> SEARCH_PATHS =
      ImmutableList.of(
          "CPATH",
          "C_INCLUDE_PATH",
          "CPLUS_INCLUDE_PATH",
          "LIBRARY_PATH",
          "LD_RUN_PATH",
          "COMPILER_PATH",
          "GCC_EXEC_PREFIX");

  /**
   * Without these, an unrelated edit can move a hot loop across a cache line and change its speed
   * by a sixth. That difference is real, so no amount of measuring removes it.
   */
  public static final ImmutableList<String> ALIGNMENT =
      ImmutableList.of("-falign-functions=64", "-falign-loops=64");

  private static final Pattern LIBRARY =
      Pattern.compile("(?m)(?:=> |^\\s+)(/.*) \\(0x\\p{XDigit}+\\)$");

  private static final Pattern UNRESOLVED = Pattern.compile("(?m)=> [^/ ]|^\\s+[^/\\s]\\S*/");

  private NativeCode() {}

  /** Whether a compiler only starts another, whose content is then not known. */
  public static boolean isWrapper(Path compiler) {
    try {
      return MoreFiles.asByteSource(compiler)
              .slice(0, 2)
              .contentEquals(ByteSource.wrap("#!".getBytes(UTF_8)))
          || String.valueOf(compiler.toRealPath().getFileName()).matches("s?ccache|distcc|icecc");
    } catch (IOException e) {
      throw BenchlineException.about(compiler, e);
    }
  }

  /**
   * A hash of a C compiler. Its driver is a thin shell: gcc's work is done by other programs, and
   * clang's by its libraries.
   */
  public static String compilerHash(Path driver, Variant variant, Tools tools)
      throws BenchmarkFailure {
    Command compiler = Command.of(List.of(driver.toString()), variant.environment());
    List<String> parts =
        new ArrayList<>(
            List.of(tools.hash(driver), tools.observe(compiler.then(List.of("--version")))));
    for (String helper : List.of("cc1", "cc1plus", "as", "ld")) {
      tools
          .find(
              tools.observe(compiler.then(List.of("-print-prog-name=" + helper))).strip(), variant)
          .map(tools::hash)
          .ifPresent(parts::add);
    }
    librariesHash(driver, variant, tools).ifPresent(parts::add);
    return Hashes.of(parts);
  }

  /** Given either of a pair such as gcc-13 and g++-13, gives the one for C++ or the one for C. */
  public static String compilerFor(boolean cpp, String named) {
    String forC =
        named
            .replaceFirst("clang\\+\\+(?=[^/]*$)", "clang")
            .replaceFirst("g\\+\\+(?=[^/]*$)", "gcc")
            .replaceFirst("c\\+\\+(?=[^/]*$)", "cc");
    return cpp
        ? forC.replaceFirst("clang(?=[^/]*$)", "clang++")
            .replaceFirst("gcc(?=[^/]*$)", "g++")
            .replaceFirst("\\bcc$", "c++")
        : forC;
  }

  public static List<String> alignmentUnlessIn(List<String> flags) {
    return flags.stream().anyMatch(flag -> flag.matches(".*-f(no-)?align-(functions|loops).*"))
        ? List.of()
        : ALIGNMENT;
  }

  /**
   * A hash of the shared libraries that an executable is linked with, where {@code ldd} can tell.
   */
  public static Optional<String> librariesHash(Path executable, Variant variant, Tools tools) {
    try {
      String listing =
          tools.ask(Command.of(List.of("ldd", executable.toString()), variant.environment()));
      // A library on a relative path is whichever the server's working folder has.
      return UNRESOLVED.matcher(listing).find()
          ? Optional.empty()
          : Optional.of(
              Hashes.of(
                  LIBRARY
                      .matcher(listing)
                      .results()
                      .map(library -> tools.hash(Path.of(library.group(1))))
                      .toList()));
    } catch (BenchmarkFailure noLddOrNotNative) {
      return Optional.empty();
    }
  }
}
