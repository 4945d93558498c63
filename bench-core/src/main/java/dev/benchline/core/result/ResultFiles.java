package dev.benchline.core.result;

import com.google.common.collect.ImmutableMap;
import com.google.inject.TypeLiteral;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.Formats;
import dev.benchline.core.plugin.InputFile;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads a results file in any known format. */
public final class ResultFiles {
  private final Map<String, Format<List<Run>>> formats;

  /** Knows Benchline's own formats, and no plug-in's. */
  public ResultFiles() {
    this(Extensions.builtIn().named(new TypeLiteral<Format<List<Run>>>() {}));
  }

  /** Formats are tried in the map's order. */
  @Inject
  public ResultFiles(Map<String, Format<List<Run>>> formats) {
    this.formats = ImmutableMap.copyOf(formats);
  }

  boolean recognises(Path path) {
    return formats.values().stream().anyMatch(format -> format.recognises(new InputFile(path)));
  }

  /** True for a folder that is read as a whole. */
  boolean isOneSource(Path folder) {
    return folderFormat(folder).isPresent();
  }

  private Optional<Format<List<Run>>> folderFormat(Path folder) {
    return Formats.recognising(
        formats,
        format -> format instanceof FolderFormat && format.recognises(new InputFile(folder)));
  }

  /** Reads a file in the format that its content shows. */
  public List<Run> read(Path path) {
    if (Files.isDirectory(path)) {
      return read(new InputFile(path), folderFormat(path).orElseThrow(() -> aFolder(path)));
    }
    InputFile file = readable(path);
    return read(
        file,
        Formats.recognising(formats, format -> format.recognises(file))
            .orElseThrow(() -> ConsoleTexts.errorAbout(file).orElseGet(() -> unrecognised(file))));
  }

  /** Reads a file in the named format. */
  public List<Run> read(Path path, String formatName) {
    Format<List<Run>> format = Formats.named(formats, formatName, "results format");
    if (Files.isDirectory(path) && !(format instanceof FolderFormat)) {
      throw aFolder(path);
    }
    return read(Files.isDirectory(path) ? new InputFile(path) : readable(path), format);
  }

  private static List<Run> read(InputFile file, Format<List<Run>> format) {
    try {
      return withResults(file.path(), format.read(file));
    } catch (BenchlineException e) {
      throw ConsoleTexts.errorAbout(file).orElse(e);
    }
  }

  private static BenchlineException aFolder(Path path) {
    return new BenchlineException(path + ": a folder; give a results file");
  }

  private static InputFile readable(Path path) {
    InputFile file = InputFile.readable(path);
    try (InputStream in = file.open()) {
      if (in.read() < 0) {
        throw new BenchlineException(path + ": the file is empty");
      }
    } catch (IOException e) {
      throw BenchlineException.about(path, e);
    }
    return file;
  }

  private static List<Run> withResults(Path path, List<Run> runs) {
    if (runs.stream().allMatch(run -> run.measurements().isEmpty() && !Coverage.isSharded(run))) {
      throw noResults(path);
    }
    return runs;
  }

  private BenchlineException unrecognised(InputFile file) {
    if (file.path().toString().toLowerCase(Locale.ROOT).contains(".json")
        && file.tree().isEmpty()) {
      return noResults(file.path());
    }
    return new BenchlineException(
        file.path() + ": not a results file that Benchline reads; " + Formats.listed(formats));
  }

  private static BenchlineException noResults(Path path) {
    return new BenchlineException(
        path + ": holds no results; the run that wrote it measured nothing");
  }
}
