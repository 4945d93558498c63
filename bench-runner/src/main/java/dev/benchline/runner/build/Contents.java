package dev.benchline.runner.build;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Json;
import dev.benchline.core.JsonFields;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The list of a cache entry's files, with their sizes and checksums, by which damage is noticed.
 */
final class Contents {
  private static final String FILE = ".contents.json";

  private Contents() {}

  static void write(Path entry) throws IOException {
    ObjectNode contents = Json.MAPPER.createObjectNode();
    try (Stream<Path> files = Files.walk(entry)) {
      for (Path file :
          files.filter(one -> Files.isRegularFile(one, LinkOption.NOFOLLOW_LINKS)).toList()) {
        contents.put(entry.relativize(file).toString(), summary(file));
      }
    }
    Files.writeString(entry.resolve(FILE), contents.toString());
  }

  /** Files that a program has added since, such as Python's bytecode, do not count. */
  static boolean isWhole(Path entry) {
    try {
      JsonFields contents = new InputFile(entry.resolve(FILE)).json();
      for (String name : contents.keys()) {
        if (!summary(entry.resolve(name)).equals(contents.text(name))) {
          return false;
        }
      }
      return true;
    } catch (IOException | BenchlineException missingOrDamaged) {
      return false;
    }
  }

  private static String summary(Path file) throws IOException {
    return Files.size(file) + " " + MoreFiles.asByteSource(file).hash(Hashing.crc32());
  }
}
