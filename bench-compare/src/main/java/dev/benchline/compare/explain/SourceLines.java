package dev.benchline.compare.explain;

import static java.util.Comparator.comparing;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The lines of a hot spot. A line is known by its text, since an edit above it changes its number.
 */
final class SourceLines {
  private static final int CONTEXT = 2;
  private static final int MOST_HOT_LINES = 12;
  private static final int LONGEST_LINE = 200;

  private final Listing base;
  private final Listing head;

  private record SourceLocation(String file, int line) {
    @Override
    public String toString() {
      return file + ":" + line;
    }
  }

  private record Listing(Map<SourceLocation, Double> nanos, Map<String, List<String>> files) {
    static Listing of(TimeBreakdown.Side side, HotSpot spot) {
      Map<SourceLocation, Double> nanos =
          side.nanos()
              .only(stack -> spot.owns(stack) && StackOwners.frame(stack).hasLine())
              .by(
                  stack ->
                      new SourceLocation(
                          StackOwners.frame(stack).file(), StackOwners.frame(stack).line()));
      return new Listing(
          nanos,
          Maps.toMap(
              Iterables.transform(nanos.keySet(), SourceLocation::file), side.probe()::source));
    }

    List<String> lines(SourceLocation location) {
      return files.getOrDefault(location.file, List.of());
    }

    /** A line that cannot be read has only its number. */
    String key(SourceLocation location) {
      return lines(location).isEmpty() ? location.toString() : text(lines(location), location.line);
    }

    List<Exhibit.HotLines.Line> excerpt() {
      double least = 0.01 * nanos.values().stream().mapToDouble(Double::doubleValue).sum();
      return nanos.entrySet().stream()
          .filter(line -> line.getValue() >= least)
          .sorted(Map.Entry.<SourceLocation, Double>comparingByValue().reversed())
          .limit(MOST_HOT_LINES)
          .map(Map.Entry::getKey)
          .flatMap(
              hot ->
                  IntStream.rangeClosed(hot.line - CONTEXT, hot.line + CONTEXT)
                      .filter(line -> line >= 1 && line <= lines(hot).size())
                      .mapToObj(line -> new SourceLocation(hot.file, line)))
          .distinct()
          .sorted(comparing(SourceLocation::file).thenComparing(SourceLocation::line))
          .map(
              location ->
                  new Exhibit.HotLines.Line(
                      location.file,
                      location.line,
                      Ascii.truncate(
                          lines(location).get(location.line - 1).stripTrailing(),
                          LONGEST_LINE,
                          "…"),
                      FlameGraphs.rounded(nanos.getOrDefault(location, 0.0))))
          .toList();
    }
  }

  SourceLines(TimeBreakdown time, HotSpot spot) {
    this.base = Listing.of(time.base(), spot);
    this.head = Listing.of(time.head(), spot);
  }

  static String text(List<String> lines, int line) {
    return lines.stream().skip(Math.max(0, line - 1)).findFirst().orElse("").strip();
  }

  /**
   * Each {@code FILE:LINE} of the new side with its part of the spot's extra time, the largest
   * first.
   */
  Map<String, Double> parts() {
    Map<String, Double> before = new HashMap<>();
    base.nanos.forEach((location, nanos) -> before.merge(base.key(location), nanos, Double::sum));
    Map<SourceLocation, Double> extra = new HashMap<>(head.nanos);
    extra.replaceAll((location, nanos) -> nanos - before.getOrDefault(head.key(location), 0.0));
    extra.values().removeIf(nanos -> nanos <= 0);
    double all = extra.values().stream().mapToDouble(Double::doubleValue).sum();
    Map<String, Double> parts = new LinkedHashMap<>();
    extra.entrySet().stream()
        .sorted(Map.Entry.<SourceLocation, Double>comparingByValue().reversed())
        .forEach(line -> parts.put(line.getKey().toString(), line.getValue() / all));
    return parts;
  }

  Optional<Exhibit> exhibit(String function) {
    return Optional.<Exhibit>of(
            new Exhibit.HotLines("The hot lines of " + function, base.excerpt(), head.excerpt()))
        .filter(unused -> !head.excerpt().isEmpty());
  }
}
