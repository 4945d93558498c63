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
import java.util.Map;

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

  /** Reads a file in the format that its content shows. */
  public List<Run> read(Path path) {
    InputFile file = readable(path);
    return withResults(
        path,
        Formats.recognising(formats, format -> format.recognises(file))
            .orElseThrow(() -> unrecognised(file))
            .read(file));
  }

  /** Reads a file in the named format. */
  public List<Run> read(Path path, String formatName) {
    return withResults(
        path, Formats.named(formats, formatName, "results format").read(readable(path)));
  }

  private static InputFile readable(Path path) {
    if (Files.isDirectory(path)) {
      throw new BenchlineException(path + ": a folder; give a results file");
    }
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
    if (file.path().toString().contains(".json") && file.tree().isEmpty()) {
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
