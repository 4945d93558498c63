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
      Pattern.compile(
          "^/(usr/)?(include|lib\\w*)/|/(sysroot/usr|targets/\\w+-linux|lib/gcc|lib/clang|include/c\\+\\+)/|^/usr/local/cuda");

  private static final Pattern ASSEMBLER_INCLUDE =
      Pattern.compile("\\.(?:incbin|include)\\b(?:\\s*\\\\?\"([^\"\\\\\\n\\x00]+))?");

  /** Ways to read a file, to test for one, or to reach another process. */
  private static final Pattern FILE_ACCESS =
      Pattern.compile(
          "\\b((f|fre|p|dlm?|shm_)open(64)?|open(at|dir|64)\\w*|f?statat|statx|faccessat|readlink(at)?|scandir|n?ftw|syscall"
              + "|exec[lv]p?e?|posix_spawnp?|(basic_|w)?([io]?fstream|filebuf)|filesystem|cuModuleLoad)\\b"
              + "|\\b(open|l?stat(64)?|(euid)?access|realpath|glob|chdir|system|socket)\\s*[(\\x00]");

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

  /** Also finds the names in the symbol table of an object file or a library. */
  static boolean opensFiles(Set<Path> sources) {
    return own(sources).anyMatch(NativeSources::isTooLarge)
        || texts(sources).anyMatch(FILE_ACCESS.asPredicate());
  }

  private static Stream<String> texts(Set<Path> sources) {
    return own(sources).filter(source -> !isTooLarge(source)).map(SourceText::read);
  }

  private static Stream<Path> own(Set<Path> sources) {
    return sources.stream().filter(source -> !SYSTEM.matcher(source.toString()).find());
  }

  private static boolean isTooLarge(Path source) {
    return source.toFile().length() > SourceText.MAX_BYTES;
  }
}
