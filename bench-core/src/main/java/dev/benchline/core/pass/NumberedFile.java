package dev.benchline.core.pass;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.InputFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of a folder of dumps, whose name tells its place among them. */
@Internal
public record NumberedFile(Path path, MatchResult name) {
  /** The files in or below a folder whose names match, with numbers in their paths in order. */
  public static List<NumberedFile> in(Path folder, Pattern names) {
    List<NumberedFile> files = new ArrayList<>();
    for (Path file : Files.isDirectory(folder) ? InputPaths.inFolder(folder) : List.<Path>of()) {
      Matcher name = names.matcher(String.valueOf(file.getFileName()).replaceFirst("\\.gz$", ""));
      if (name.matches()) {
        files.add(new NumberedFile(file, name));
      }
    }
    return files;
  }

  /** As {@link #in}, for a compiler that writes all its dumps side by side. */
  public static List<NumberedFile> inOneFolder(Path folder, Pattern names) {
    List<NumberedFile> files = in(folder, names);
    List<Path> parents =
        files.stream().map(file -> requireNonNull(file.path.getParent())).distinct().toList();
    if (parents.size() > 1) {
      throw new BenchlineException(
          folder + ": holds the dumps of several compiles; name one, such as " + parents.get(0));
    }
    return files;
  }

  public String group(int group) {
    return Strings.nullToEmpty(name.group(group));
  }

  public InputFile input() {
    return new InputFile(path);
  }

  public List<String> lines() {
    return TextLines.all(input());
  }
}
