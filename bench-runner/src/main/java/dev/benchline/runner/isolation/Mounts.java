package dev.benchline.runner.isolation;

import com.google.common.base.Splitter;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file systems that this process sees. */
final class Mounts {
  private static final int MOUNT_POINT = 4;
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

  private Mounts() {}

  /** The mount points inside a folder, parents first. */
  static List<Path> below(Path folder) {
    return TextLines.all(new InputFile(Path.of("/proc/self/mountinfo"))).stream()
        .map(line -> Splitter.on(' ').splitToList(line).get(MOUNT_POINT))
        .map(
            name ->
                Path.of(
                    ESCAPE
                        .matcher(name)
                        .replaceAll(
                            code ->
                                Matcher.quoteReplacement(
                                    Character.toString(Integer.parseInt(code.group(1), 8))))))
        .filter(mount -> mount.startsWith(folder) && !mount.equals(folder))
        .distinct()
        .sorted()
        .toList();
  }
}
