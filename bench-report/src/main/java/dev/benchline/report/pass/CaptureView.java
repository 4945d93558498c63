package dev.benchline.report.pass;

import com.google.common.collect.Lists;
import dev.benchline.core.Internal;
import dev.benchline.core.ShellWords;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.report.Report;
import dev.benchline.report.ReportJson;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a capture holds, and how to look at it. */
@Internal
public final class CaptureView {
  private record PartJson(String name, String folder, int files) {}

  private record CaptureJson(
      String folder, String benchmark, Map<String, String> facts, List<PartJson> parts) {}

  private CaptureView() {}

  public static Report of(CompilerCapture capture) {
    List<CompilerCapture.Part> parts =
        Stream.of(CompilerCapture.Part.values()).filter(capture::has).toList();
    List<Section> sections =
        new ArrayList<>(
            List.of(
                new Section.Facts(
                    capture.facts().entrySet().stream()
                        .filter(fact -> !fact.getValue().isEmpty())
                        .map(fact -> new Section.Item(fact.getKey(), fact.getValue()))
                        .toList())));
    new TableBuilder<>(parts)
        .text("Part", Tone.PLAIN, CompilerCapture.Part::toString)
        .number("Files", part -> Integer.toString(capture.files(part).size()))
        .name("To see it", part -> command(capture, part))
        .titled("In " + capture.folder())
        .ifPresent(sections::add);
    CaptureJson json =
        new CaptureJson(
            capture.folder().toString(),
            capture.benchmark(),
            capture.facts(),
            Lists.transform(
                parts,
                part ->
                    new PartJson(
                        part.toString(),
                        capture.folderOf(part).toString(),
                        capture.files(part).size())));
    return new Report(
        "Capture of " + capture.benchmark(),
        sections,
        ReportJson.data(json, "parts", PartJson.class),
        capture.warnings());
  }

  private static String command(CompilerCapture capture, CompilerCapture.Part part) {
    String folder = ShellWords.quote(capture.folder().toString());
    return switch (part) {
      case TIMINGS -> "benchline passes time " + folder;
      case IR -> "benchline passes show " + folder;
      case GRAPH -> "benchline graph " + folder;
      case CODE -> "less " + ShellWords.quote(capture.files(part).get(0).toString());
    };
  }
}
