package dev.benchline.compare.explain;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import dev.benchline.compare.pass.CaptureChanges;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.tool.torch.GraphBreak;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The places at which only the new side leaves its compiled graph. */
final class GraphBreakFindings {
  private GraphBreakFindings() {}

  static List<Finding> of(CaptureChanges captures, SideDifferences origin) {
    List<GraphBreak> before = breaks(captures.base());
    List<GraphBreak> after = breaks(captures.head());
    Map<String, String> moved = origin.movedLines();
    Set<String> known =
        before.stream()
            .map(one -> place(one, origin.base()))
            .map(place -> moved.getOrDefault(place, place))
            .collect(toSet());
    return after.stream()
        .filter(
            one ->
                !known.contains(place(one, origin.head()))
                    && count(after, one.reason()) > count(before, one.reason()))
        .map(
            one ->
                new Finding(
                    Finding.Rank.GRAPH_BREAK,
                    Evidence.Kind.FUSION,
                    "graph break",
                    "There is a new graph break at "
                        + place(one, origin.head())
                        + ": "
                        + CharMatcher.is('.').trimTrailingFrom(one.reason())
                        + "."))
        .toList();
  }

  private static long count(List<GraphBreak> breaks, String reason) {
    return breaks.stream().filter(one -> one.reason().equals(reason)).count();
  }

  private static List<GraphBreak> breaks(CompilerCapture capture) {
    return capture.files(CompilerCapture.Part.GRAPH).stream()
        .filter(file -> file.endsWith(GraphBreak.LOG))
        .flatMap(log -> GraphBreak.read(log).stream())
        .toList();
  }

  private static String place(GraphBreak at, SideInspector.Setup side) {
    return side.sources().keySet().stream()
            .filter(name -> at.file().endsWith("/" + name))
            .max(comparingInt(String::length))
            .orElse(at.file().replaceFirst(".*/(site-packages/|(?=[^/]*$))", ""))
        + ":"
        + at.line();
  }
}
