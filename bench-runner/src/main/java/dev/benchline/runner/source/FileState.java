package dev.benchline.runner.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.store.Workspace;
import dev.benchline.core.suite.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * All that git keeps of a file. {@code content} has a character for each byte, or a link's
 * destination.
 */
record FileState(Kind kind, String content) {
  static final FileState ABSENT = new FileState(Kind.ABSENT, "");

  enum Kind {
    ABSENT,
    PLAIN,
    EXECUTABLE,
    LINK
  }

  static FileState of(Path file) {
    if (file.toFile().length() > SourceText.MAX_BYTES) {
      throw new BenchlineException(
          file.getFileName() + " differs between the sides, and is larger than 256 MiB");
    }
    try {
      if (Files.isSymbolicLink(file)) {
        return new FileState(Kind.LINK, Files.readSymbolicLink(file).toString());
      }
      return !Files.isRegularFile(file)
          ? ABSENT
          : new FileState(
              Files.isExecutable(file) ? Kind.EXECUTABLE : Kind.PLAIN,
              Files.readString(file, ISO_8859_1));
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }

  /** Without holding either, since most files are the same and some are large. */
  static boolean areSame(Path one, Path other) {
    try {
      return Stream.of(one, other).allMatch(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
          ? Files.isExecutable(one) == Files.isExecutable(other) && Files.mismatch(one, other) < 0
          : of(one).equals(of(other));
    } catch (IOException e) {
      throw BenchlineException.about(one, e);
    }
  }

  boolean exists() {
    return kind != Kind.ABSENT;
  }

  boolean isText() {
    return (kind == Kind.PLAIN || kind == Kind.EXECUTABLE) && content.indexOf('\0') < 0;
  }

  boolean isTextButNotUtf8() {
    return isText() && !Utf8.isWellFormed(content.getBytes(ISO_8859_1));
  }

  /** Each with its line end. */
  List<String> lines() {
    return isText()
        ? Splitter.onPattern("(?<=\n)").omitEmptyStrings().splitToList(content)
        : List.of();
  }

  /** Writes nothing through a link, which may lead to the user's files. */
  void writeTo(Path top, Path path) {
    Path file = top.resolve(path);
    if (Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent)
        .map(top::resolve)
        .anyMatch(Files::isSymbolicLink)) {
      return;
    }
    try {
      Workspace.delete(file);
      if (exists()) {
        MoreFiles.createParentDirectories(file);
      }
      if (kind == Kind.LINK) {
        Files.createSymbolicLink(file, Path.of(content));
      } else if (exists()) {
        Files.setPosixFilePermissions(
            Files.writeString(file, content, ISO_8859_1),
            PosixFilePermissions.fromString(kind == Kind.EXECUTABLE ? "rwxr-xr-x" : "rw-r--r--"));
      }
    } catch (IOException e) {
      throw BenchlineException.about(file, e);
    }
  }
}
