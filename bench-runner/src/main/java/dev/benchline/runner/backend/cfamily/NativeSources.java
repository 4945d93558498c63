package dev.benchline.runner.backend.cfamily;

import dev.benchline.core.suite.SourceText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the text of a C, C++ or CUDA program shows that its compiler's list of headers does not. */
final class NativeSources {
  /** The headers of a toolchain, which declare every function whether or not it is called. */
  private static final Pattern SYSTEM =
      Pattern.compile("^/(usr|lib)/(?!src/)|/(sysroot|targets|lib/gcc|lib/clang|include/c\\+\\+)/");

  private static final Pattern ASSEMBLER_INCLUDE =
      Pattern.compile("\\.(?:incbin|include)\\b(?:\\s*\\\\?\"([^\"\\\\\\n\\x00]+))?");
  private static final Pattern OPENING =
      Pattern.compile(
          "\\b(f?open(at|64)?|freopen|popen|dlopen|system|exec[lv][pe]?|posix_spawnp?)\\s*[(\\x00]|\\b[io]?fstream\\b");

  private NativeSources() {}

  /** The assembler may read files too, and only some assemblers say which. */
  static boolean assemblerReadsFiles(Set<Path> sources) {
    return texts(sources).anyMatch(ASSEMBLER_INCLUDE.asPredicate());
  }

  /** The files of {@code .incbin} and {@code .include} whose names are written out. */
  static List<Path> assemblerFiles(Set<Path> sources, Path folder) {
    return texts(sources)
        .flatMap(text -> ASSEMBLER_INCLUDE.matcher(text).results())
        .flatMap(directive -> Stream.ofNullable(directive.group(1)))
        .map(name -> folder.resolve(name).normalize())
        .filter(Files::isRegularFile)
        .toList();
  }

  /** Also finds the names in the symbol table of a library. */
  static boolean opensFiles(Set<Path> sources) {
    return texts(sources).anyMatch(OPENING.asPredicate());
  }

  private static Stream<String> texts(Set<Path> sources) {
    return sources.stream()
        .filter(source -> !SYSTEM.matcher(source.toString()).find())
        .filter(source -> source.toFile().length() <= SourceText.MAX_BYTES)
        .map(SourceText::read);
  }
}
