package dev.benchline.compare.proof;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.compare.explain.Evidence;
import dev.benchline.compare.explain.Exhibit;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.core.pair.Delta;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Orders the deltas of a change by how near each is to where the profile has the extra time. */
final class Suspects {
  private static final Pattern NOT_CODE =
      Pattern.compile(
          "(?i).*(\\.(md|rst|txt|adoc|ya?ml|json|html|svg|png)|licen[cs]e|changelog|ignore)(?<!CMakeLists\\.txt)|(.*/)?(docs?|tests?|examples?)/.*|.*_test\\.go");
  private static final Pattern REMARK =
      Pattern.compile("\\s*(//.*|/?\\*(\\s.*|\\*.*|/)?|# .*|-- .*)?");
  private static final double ON_A_HOT_LINE = 8;
  private static final double IN_A_HOT_FUNCTION = 2;
  private static final double IN_A_HOT_FILE = 0.25;

  private final List<Exhibit.HotLines.Line> hotLines = new ArrayList<>();

  /**
   * By its name, the share of the extra time that is in a function or below it. The deeper it is,
   * the more it counts.
   */
  private final Map<String, Double> hotFunctions = new HashMap<>();

  private final Set<String> named = new HashSet<>();

  Suspects(Explanation explanation) {
    for (Evidence evidence : explanation.evidence()) {
      named.add(evidence.name());
      if (evidence.kind() == Evidence.Kind.FUNCTION) {
        hotFunctions.merge(shortName(evidence.name()), evidence.share().orElse(0), Math::max);
      }
      Iterables.filter(evidence.exhibits(), Exhibit.HotLines.class)
          .forEach(lines -> hotLines.addAll(lines.head()));
      Iterables.filter(evidence.exhibits(), Exhibit.Flame.class)
          .forEach(flame -> addCallers(flame.boxes()));
    }
  }

  private void addCallers(List<Exhibit.Flame.Box> boxes) {
    double extra =
        boxes.stream().mapToDouble(box -> box.newNanos() - box.baseNanos()).max().orElse(0);
    boxes.stream()
        .filter(box -> box.depth() > 0 && box.newNanos() > box.baseNanos())
        .forEach(
            box ->
                hotFunctions.merge(
                    shortName(box.function()),
                    0.5
                        * (box.newNanos() - box.baseNanos())
                        / extra
                        * box.depth()
                        / (box.depth() + 1),
                    Math::max));
  }

  private static String shortName(String function) {
    return function
        .replaceAll("<[^<>]*>$|\\[\\.\\.\\.\\]|\\.func\\d+|::\\{+closure.*", "")
        .replaceFirst(".*[:.]", "");
  }

  /** The likeliest comes first. */
  List<Delta> ordered(List<Delta> deltas) {
    Map<Delta, Double> scores = Maps.toMap(deltas, this::score);
    return deltas.stream()
        .sorted(comparingDouble(delta -> -requireNonNull(scores.get(delta))))
        .toList();
  }

  /** Whether the profile points at it. */
  boolean isLikely(Delta delta) {
    return score(delta) >= 1;
  }

  private double score(Delta delta) {
    if (delta.kind() != Delta.Kind.EDIT) {
      return named.stream().anyMatch(name -> delta.name().endsWith(name)) ? 1 : 0;
    } else if (!delta.after().isEmpty()
        && Stream.concat(delta.before().stream(), delta.after().stream())
            .allMatch(REMARK.asMatchPredicate())) {
      return -2;
    }
    double all =
        Math.max(
            Double.MIN_NORMAL, hotLines.stream().mapToDouble(Exhibit.HotLines.Line::nanos).sum());
    List<Exhibit.HotLines.Line> inFile =
        hotLines.stream().filter(line -> line.file().equals(delta.name())).toList();
    double onLines =
        inFile.stream()
                .filter(
                    line ->
                        line.number() >= delta.line()
                            && line.number() < delta.line() + delta.after().size())
                .mapToDouble(Exhibit.HotLines.Line::nanos)
                .sum()
            / all;
    Set<String> words =
        Dependencies.words(Stream.concat(Stream.of(delta.around()), delta.after().stream()));
    double inFunction =
        Maps.filterKeys(hotFunctions, words::contains).values().stream().reduce(0.0, Math::max);
    return ON_A_HOT_LINE * onLines
        + IN_A_HOT_FUNCTION * inFunction
        + (inFile.isEmpty() ? 0 : IN_A_HOT_FILE)
        - (NOT_CODE.matcher(delta.name()).matches() ? 1 : 0);
  }
}
