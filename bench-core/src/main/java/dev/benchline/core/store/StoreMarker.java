package dev.benchline.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.JsonFields;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The files that make a folder a store. */
final class StoreMarker {
  static final int VERSION = 1;
  static final String IGNORE_FILE = ".gitignore";

  private static final String TEXT = "{\"version\": " + VERSION + "}\n";

  /** What a store that was being made leaves, or {@code git clean}, or a new file system. */
  private static final Pattern LEFTOVER =
      Pattern.compile("\\.gitignore|\\.gitkeep|\\.DS_Store|\\.partial-.*|lost\\+found");

  private StoreMarker() {}

  /** Empty if the file is missing, damaged or another program's. */
  static OptionalInt version(Path marker) {
    try {
      JsonFields json = new InputFile(marker).json();
      int version = json.integer("version");
      return version > VERSION || json.keys().size() == 1
          ? OptionalInt.of(version)
          : OptionalInt.empty();
    } catch (BenchlineException unreadable) {
      return OptionalInt.empty();
    }
  }

  /** Whether all of a folder's entries could be Benchline's. */
  static boolean isVacant(Path folder, List<String> names) {
    return folder.endsWith(".benchline")
        || isCut(folder.resolve(Records.MARKER))
        || names.stream()
            .allMatch(
                name -> LEFTOVER.matcher(name).matches() || isWorktrees(folder.resolve(name)));
  }

  private static boolean isCut(Path marker) {
    return Files.isRegularFile(marker)
        && TEXT.startsWith(new InputFile(marker).beginning(100).replace("\0", ""));
  }

  private static boolean isForeign(Path marker) {
    try {
      return !new InputFile(marker).json().keys().equals(List.of("version"));
    } catch (BenchlineException missingOrDamaged) {
      return false;
    }
  }

  /** {@code git clean} spares these. */
  private static boolean isWorktrees(Path folder) {
    return folder.endsWith("worktrees")
        && Files.isDirectory(folder)
        && InputPaths.namesIn(folder).allMatch(name -> name.matches("[0-9a-f]{8}"));
  }

  static void write(Path folder) {
    if (isForeign(folder.resolve(Records.MARKER))) {
      throw new BenchlineException(
          folder
              + ": its "
              + Records.MARKER
              + " is another program's; name a new or empty folder with --store");
    }
    AtomicFiles.write(folder.resolve(Records.MARKER), out -> out.write(TEXT.getBytes(UTF_8)));
  }

  static void hideFromGit(Path folder) {
    if (!Files.exists(folder.resolve(IGNORE_FILE))) {
      AtomicFiles.write(folder.resolve(IGNORE_FILE), out -> out.write("*\n".getBytes(UTF_8)));
    }
  }
}
