package dev.benchline.compare.proof;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.benchline.compare.explain.Evidence;
import dev.benchline.compare.explain.Exhibit;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.explain.SourceSyntax;
import dev.benchline.core.pair.Delta;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Weighs the deltas of a change by how near each is to where the profile has the extra time. */
final class Suspects {
  private static final Pattern OF_OTHER_PROGRAMS =
      Pattern.compile("(?i).*\\.(ya?ml|json)|(.*/)?(docs?|tests?|examples?)/.*|.*_test\\.go");

  private static final double ON_A_HOT_LINE = 8;
  private static final double IN_A_HOT_FUNCTION = 2;
  private static final double NAMED_ON_A_HOT_LINE = 1;
  private static final double NAMES_A_HOT_FUNCTION = 0.5;
  private static final double IN_A_HOT_FILE = 0.1;
  private static final double SELDOM_USED = 0.1;
  private static final double UNUSED = 0.001;
  private static final double NOTABLE = 0.25;

  /** Each with its share of the extra time. */
  private final Map<Exhibit.HotLines.Line, Double> hotLines = new LinkedHashMap<>();

  /**
   * By its name, the share of the extra time that is in a function or below it. The deeper it is,
   * the more it counts.
   */
  private final Map<String, Double> hotFunctions = new HashMap<>();

  private final Set<String> named = new HashSet<>();

  /** {@code extraNanos} is how much longer a call takes. */
  Suspects(Explanation explanation, double extraNanos) {
    for (Evidence evidence : explanation.evidence()) {
      named.add(evidence.name());
      if (evidence.kind() == Evidence.Kind.FUNCTION) {
        hotFunctions.merge(
            SourceSyntax.shortName(evidence.name()), evidence.share().orElse(0), Math::max);
      }
      Iterables.filter(evidence.exhibits(), Exhibit.HotLines.class)
          .forEach(
              lines ->
                  lines
                      .head()
                      .forEach(
                          line ->
                              hotLines.put(
                                  line, Math.min(1, line.nanos() / Math.max(1e-9, extraNanos)))));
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
                    SourceSyntax.shortName(box.function()),
                    0.5
                        * (box.newNanos() - box.baseNanos())
                        / extra
                        * box.depth()
                        / (box.depth() + 1),
                    Math::max));
  }

  /**
   * How likely each is to be the cause, the likeliest first. {@code unused} are those that nothing
   * has read.
   */
  Map<Delta, Double> weights(List<Delta> deltas, Set<Delta> unused) {
    Map<Delta, Double> priors = Maps.toMap(deltas, delta -> prior(delta, unused));
    Map<Delta, Double> scores =
        Maps.toMap(deltas, delta -> priors.getOrDefault(delta, 0.0) == UNUSED ? 0 : score(delta));
    double all = priors.values().stream().mapToDouble(Double::doubleValue).sum();
    Map<Delta, Double> weights = new LinkedHashMap<>();
    deltas.stream()
        .sorted(
            Comparator.comparingDouble(
                delta -> -scores.getOrDefault(delta, 0.0) - 0.5 * priors.getOrDefault(delta, 0.0)))
        // Several hunks on one chain of calls all have its time, and the first is as good as any.
        .forEach(
            delta ->
                weights.put(
                    delta,
                    priors.getOrDefault(delta, 0.0)
                        + all * scores.getOrDefault(delta, 0.0) / Math.pow(weights.size() + 1, 2)));
    return weights;
  }

  static boolean isInert(Delta delta, Set<Delta> unused) {
    List<String> lines = Stream.concat(delta.before().stream(), delta.after().stream()).toList();
    return unused.contains(delta)
        || delta.isProse()
        || (delta.kind() == Delta.Kind.EDIT
            && !lines.isEmpty()
            && lines.stream()
                .allMatch(line -> SourceSyntax.code(line).isBlank() || line.matches("\\s*-- .*")));
  }

  private static double prior(Delta delta, Set<Delta> unused) {
    return isInert(delta, unused)
        ? UNUSED
        : OF_OTHER_PROGRAMS.matcher(delta.name()).matches() ? SELDOM_USED : 1;
  }

  /** The lines of a hunk that hold much of the extra time, in themselves or in their calls. */
  List<Integer> hotLinesOf(Delta hunk) {
    return hotLines.entrySet().stream()
        .filter(
            line ->
                line.getValue() >= NOTABLE
                    && hunk.covers(line.getKey().file(), line.getKey().number()))
        .map(line -> line.getKey().number())
        .distinct()
        .toList();
  }

  private double score(Delta delta) {
    if (delta.kind() != Delta.Kind.EDIT) {
      return named.stream().anyMatch(name -> delta.name().endsWith(name)) ? 1 : 0;
    }
    Set<String> defined =
        SourceSyntax.functionAround(delta).isPresent()
            ? Set.of()
            : SourceSyntax.definedIn(delta.after());
    Set<String> words =
        SourceSyntax.words(Stream.concat(delta.before().stream(), delta.after().stream()).toList());
    return ON_A_HOT_LINE * share(line -> delta.covers(line.file(), line.number()))
        + NAMED_ON_A_HOT_LINE
            * (hotLines.keySet().stream()
                    .anyMatch(
                        line ->
                            !Collections.disjoint(
                                defined, SourceSyntax.words(List.of(line.text()))))
                ? 1
                : 0)
        + IN_A_HOT_FUNCTION
            * heat(
                Sets.union(
                    defined, SourceSyntax.functionAround(delta).map(Set::of).orElse(Set.of())))
        + NAMES_A_HOT_FUNCTION * heat(words)
        + IN_A_HOT_FILE * share(line -> line.file().equals(delta.name()));
  }

  private double share(Predicate<Exhibit.HotLines.Line> wanted) {
    return Math.min(
        1,
        Maps.filterKeys(hotLines, wanted::test).values().stream()
            .mapToDouble(Double::doubleValue)
            .sum());
  }

  private double heat(Set<String> functions) {
    return Maps.filterKeys(hotFunctions, functions::contains).values().stream()
        .reduce(0.0, Math::max);
  }
}
