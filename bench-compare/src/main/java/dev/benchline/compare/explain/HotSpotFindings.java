package dev.benchline.compare.explain;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.Words;
import dev.benchline.core.stack.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Says in which functions and lines the extra time was measured. */
record HotSpotFindings(TimeBreakdown time, List<HotSpot> spots, boolean isBuiltByProject) {
  private static final int MOST_SPOTS = 5;
  private static final int MOST_LINES = 3;
  private static final double NEARLY_ALL = 0.85;
  private static final double MOST = 0.5;
  private static final double NOTABLE = 0.15;
  private static final String HOW_TO_GET_LINES =
      "For its lines, build with -g (in Cargo, with debug = 1); Go needs llvm-addr2line.";

  List<Finding> all() {
    return spots.isEmpty()
        ? List.of(
            new Finding(
                Finding.Rank.ASIDE,
                Evidence.Kind.FUNCTION,
                "profile",
                "No function stands out from the noise of the profiles.",
                List.of(FlameGraphs.of(time))))
        : spots.stream().limit(MOST_SPOTS).map(this::of).toList();
  }

  private Finding of(HotSpot spot) {
    SourceLines lines = new SourceLines(time, spot);
    List<Exhibit> exhibits = new ArrayList<>();
    lines.exhibit(spot.function()).ifPresent(exhibits::add);
    if (spot.equals(spots.get(0))) {
      exhibits.add(FlameGraphs.of(time));
    }
    String text =
        Words.percent(spot.share())
            + " of the extra time"
            + (time.isSimulated() ? ", by Callgrind's estimate," : "")
            + " is "
            + where(spot, lines.parts())
            + "."
            + (isBuiltByProject && spot.equals(spots.get(0)) && lacksLines(spot)
                ? " " + HOW_TO_GET_LINES
                : "");
    return new Finding(Finding.Rank.PLACE, Evidence.Kind.FUNCTION, spot.function(), text, exhibits)
        .withShare(spot.share());
  }

  private String where(HotSpot spot, Map<String, Double> lines) {
    if (spot.function().equals(Frame.WAITING.function())) {
      return "spent waiting, with a processor idle";
    } else if (!spot.formerHosts().isEmpty()) {
      return "in "
          + spot.function()
          + " and the code that calls it. "
          + spot.function()
          + (lines.isEmpty() ? " is new, or" : " is")
          + " no longer inlined into "
          + Words.list(spot.formerHosts());
    }
    Map<String, Double> callees =
        Maps.filterValues(time.extraBy(spot::owns, StackOwners::callee), nanos -> nanos > 0);
    double all = callees.values().stream().mapToDouble(Double::doubleValue).sum();
    List<String> libraries =
        callees.entrySet().stream()
            .filter(callee -> !callee.getKey().isEmpty() && callee.getValue() >= NOTABLE * all)
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .map(Map.Entry::getKey)
            .toList();
    return "in "
        + spot.function()
        + (libraries.isEmpty() ? "" : " and its calls of " + Words.list(libraries))
        + at(lines);
  }

  private static String at(Map<String, Double> lines) {
    List<String> leading = new ArrayList<>();
    double covered = 0;
    for (Map.Entry<String, Double> line : Iterables.limit(lines.entrySet(), MOST_LINES)) {
      if (covered < NEARLY_ALL && line.getValue() >= NOTABLE) {
        leading.add(line.getKey());
        covered += line.getValue();
      }
    }
    return covered < MOST
        ? ""
        : (covered < NEARLY_ALL ? ", mostly at " : ", at ") + Words.list(leading);
  }

  private boolean lacksLines(HotSpot spot) {
    return spot.framesIn(time.head()).anyMatch(Frame::isOwn)
        && spot.framesIn(time.head()).noneMatch(Frame::hasLine);
  }
}
