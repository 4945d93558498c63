package dev.benchline.compare.pass;

import dev.benchline.compare.graph.FusionChanges;
import dev.benchline.core.Internal;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.graph.GraphFiles;
import dev.benchline.core.pass.IrDumps;
import dev.benchline.core.pass.PassLogs;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.InputFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Two captures of one program, part by part. A part is empty unless both have it, and is read when
 * it is asked for.
 */
public record CaptureChanges(
    CompilerCapture base, CompilerCapture head, @Internal Extensions readers) {
  /**
   * Labels, Futhark's tags, and the values of LLVM IR and PTX: all are renumbered by any change
   * before them.
   */
  private static final Pattern NUMBERED =
      Pattern.compile(
          "(?<=\\.L[A-Z]{0,8})[\\d_]+|(?<=[A-Za-z]_)\\d{3,}\\b|(?<=[%!#]|%f|%fd|%p|%rd)\\d+");

  @Internal
  public CaptureChanges {}

  /** Reads Benchline's own formats and those of the plug-ins on the class path. */
  public CaptureChanges(CompilerCapture base, CompilerCapture head) {
    this(base, head, Extensions.all(List.of()));
  }

  /** Also empty if different tools wrote the two. */
  public Optional<PassChanges> passTimes() {
    return ofPart(
            CompilerCapture.Part.TIMINGS,
            () ->
                List.of(
                    readers.get(PassLogs.class).read(base.folder()),
                    readers.get(PassLogs.class).read(head.folder())))
        .filter(logs -> logs.get(0).get(0).tool().equals(logs.get(1).get(0).tool()))
        .map(logs -> PassChanges.of(logs.get(0), logs.get(1)));
  }

  /** Also empty if the two have different kinds of IR. */
  public Optional<Divergences> divergences() {
    return ofPart(
            CompilerCapture.Part.IR,
            () ->
                List.of(
                    readers.get(IrDumps.class).read(base.folder()),
                    readers.get(IrDumps.class).read(head.folder())))
        .filter(dumps -> dumps.get(0).language().equals(dumps.get(1).language()))
        .map(dumps -> Divergences.of(dumps.get(0), dumps.get(1)));
  }

  public Optional<FusionChanges> fusions() {
    return ofPart(
        CompilerCapture.Part.GRAPH,
        () ->
            FusionChanges.of(
                readers.get(GraphFiles.class).read(base.folder()),
                readers.get(GraphFiles.class).read(head.folder())));
  }

  /**
   * Of all the files of final code together. The numbers of labels and values make no difference.
   */
  public Optional<TextDiff> code() {
    return ofPart(
        CompilerCapture.Part.CODE,
        () ->
            TextDiff.of(
                code(base), code(head), line -> NUMBERED.matcher(line.strip()).replaceAll("")));
  }

  private static List<String> code(CompilerCapture capture) {
    return capture.files(CompilerCapture.Part.CODE).stream()
        .flatMap(file -> TextLines.all(new InputFile(file)).stream())
        .toList();
  }

  private <T> Optional<T> ofPart(CompilerCapture.Part part, Supplier<T> comparison) {
    return base.has(part) && head.has(part) ? Optional.of(comparison.get()) : Optional.empty();
  }
}
