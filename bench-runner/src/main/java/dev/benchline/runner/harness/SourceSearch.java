package dev.benchline.runner.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.benchline.core.Internal;
import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.build.FileKinds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks for benchmarks in the text of a project's own sources. */
@Internal
public record SourceSearch(Pattern name, Pattern content) {
  private static final Pattern VENDORED =
      Pattern.compile(
          "(?i)\\..*|node_modules|site-packages|vendor(ed)?|third[_-]?party|3rd[_-]?party|externals?|extern|_?deps|subprojects|testdata");
  private static final long LARGEST_SOURCE = 8 << 20;

  public static SourceSearch of(String name, String content) {
    return new SourceSearch(Pattern.compile(name), Pattern.compile(content, Pattern.MULTILINE));
  }

  public boolean matches(Path file) {
    return name.matcher(String.valueOf(file.getFileName())).matches()
        && content.matcher(text(file)).find();
  }

  /**
   * The matching files below a folder, in order. The folders of other projects, of builds and of
   * environments are skipped.
   */
  public Stream<Path> in(Path folder) {
    return files(folder).filter(this::matches);
  }

  /** The project's own files and folders below a folder. */
  public static Stream<Path> files(Path folder) {
    Traverser<Path> files =
        Traverser.forTree(
            parent ->
                InputPaths.namesIn(parent)
                    .map(parent::resolve)
                    .filter(child -> !Files.isDirectory(child) || isOwn(child))
                    .toList());
    return Streams.stream(files.depthFirstPreOrder(folder));
  }

  public boolean findsAnyIn(Path folder) {
    return in(folder).findFirst().isPresent();
  }

  /** The nearest folder, from the file's own up to {@code top}, that has a file of this name. */
  public static Optional<Path> enclosing(Path file, String manifest, Path top) {
    return Stream.iterate(
            file.getParent(), folder -> folder != null && folder.startsWith(top), Path::getParent)
        .filter(folder -> Files.isRegularFile(folder.resolve(manifest)))
        .findFirst();
  }

  /** Whether a relative path leads into vendored or third-party code. */
  public static boolean isVendored(Path path) {
    return Streams.stream(path).anyMatch(part -> VENDORED.matcher(part.toString()).matches());
  }

  private static boolean isOwn(Path folder) {
    return !Files.isSymbolicLink(folder)
        && !isVendored(requireNonNull(folder.getFileName()))
        && !FileKinds.isEnvironment(folder)
        && !FileKinds.isBuildFolder(folder);
  }

  /** Empty for what is no readable source. Only ASCII is looked for, so any encoding will do. */
  public static String text(Path file) {
    try {
      return Files.isRegularFile(file) && Files.size(file) <= LARGEST_SOURCE
          ? Files.readString(file, ISO_8859_1)
          : "";
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** What a process printed, in which any bytes may stand. Empty if it never started. */
  public static String printed(Path output) {
    try {
      return new String(Files.readAllBytes(output), UTF_8);
    } catch (IOException neverWritten) {
      return "";
    }
  }

  /** The user's filter, if it means the same to every framework. */
  public static Optional<String> portable(Optional<Pattern> filter) {
    return filter.map(Pattern::pattern).filter(text -> text.matches("[\\w/:<>,^$|().*+-]+"));
  }

  /** A pattern for this text alone, in the syntax that POSIX, Go, Rust and Java have in common. */
  public static String exactly(String text) {
    return "^" + text.replaceAll("[\\\\.+*?()|\\[{^$]", "\\\\$0") + "$";
  }
}
