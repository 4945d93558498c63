package dev.benchline.core.capture;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedMap;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.Json;
import dev.benchline.core.MayBeAbsent;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A folder with what one compiler did to one program. Each part is a subfolder, and a backend may
 * lack any.
 *
 * @param benchmark the program's name in history
 * @param facts the compiler's version, its flags and whatever else may tell two sides apart
 * @param warnings why a part is missing
 */
public record CompilerCapture(
    Path folder,
    String benchmark,
    String backend,
    String variant,
    Map<String, String> facts,
    List<String> warnings) {
  private static final String MANIFEST = "capture.json";

  private record Manifest(
      String benchmark,
      String backend,
      @MayBeAbsent String variant,
      Map<String, String> facts,
      List<String> warnings) {}

  /** What can be captured. */
  public enum Part {
    /** Logs of pass timings, one for each repeat of the compile. */
    TIMINGS,
    /** The IR after each pass. */
    IR,
    /** The fusion groups, kernels or dispatches. */
    GRAPH,
    /** The final code, as text. */
    CODE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public CompilerCapture {
    facts = ImmutableSortedMap.copyOf(facts);
    warnings = List.copyOf(warnings);
  }

  /** Empty if {@code folder} is anything but a capture. */
  public static Optional<CompilerCapture> at(Path folder) {
    if (!Files.isRegularFile(folder.resolve(MANIFEST))) {
      return Optional.empty();
    }
    Manifest read = new InputFile(folder.resolve(MANIFEST)).json().as(Manifest.class);
    return Optional.of(
        new CompilerCapture(
            folder, read.benchmark, read.backend, read.variant, read.facts, read.warnings));
  }

  /** Makes the folder a capture, once its parts are in place. */
  @Internal
  public void writeManifest() throws IOException {
    ObjectNode json = Json.of(new Manifest(benchmark, backend, variant, facts, warnings));
    Files.writeString(folder.resolve(MANIFEST), json.toPrettyString() + "\n");
  }

  public Path folderOf(Part part) {
    return folder.resolve(part.toString());
  }

  /** The files of a part, in order; none if it was not captured. */
  public List<Path> files(Part part) {
    return Files.isDirectory(folderOf(part)) ? InputPaths.inFolder(folderOf(part)) : List.of();
  }

  public boolean has(Part part) {
    return !files(part).isEmpty();
  }

  /** The part's one file, or its folder if it has several. Fails if it was not captured. */
  public Path require(Part part) {
    List<Path> files = files(part);
    if (files.isEmpty()) {
      throw new BenchlineException(
          Stream.concat(
                  Stream.of(folder + ": this capture by " + backend + " has no " + part),
                  warnings.stream())
              .collect(joining("\n")));
    }
    return files.size() == 1 ? files.get(0) : folderOf(part);
  }
}
