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

  private record Place(String file, int line) {
    @Override
    public String toString() {
      return file + ":" + line;
    }
  }

  private record Listing(Map<Place, Double> nanos, Map<String, List<String>> files) {
    static Listing of(TimeSpent.Side side, HotSpot spot) {
      Map<Place, Double> nanos =
          side.nanos()
              .only(stack -> spot.owns(stack) && Owners.frame(stack).hasLine())
              .by(stack -> new Place(Owners.frame(stack).file(), Owners.frame(stack).line()));
      return new Listing(
          nanos,
          Maps.toMap(Iterables.transform(nanos.keySet(), Place::file), side.probe()::source));
    }

    List<String> lines(Place place) {
      return files.getOrDefault(place.file, List.of());
    }

    /** A line that cannot be read has only its number. */
    String key(Place place) {
      return lines(place).isEmpty() ? place.toString() : text(lines(place), place.line);
    }

    List<Exhibit.HotLines.Line> excerpt() {
      double least = 0.01 * nanos.values().stream().mapToDouble(Double::doubleValue).sum();
      return nanos.entrySet().stream()
          .filter(line -> line.getValue() >= least)
          .sorted(Map.Entry.<Place, Double>comparingByValue().reversed())
          .limit(MOST_HOT_LINES)
          .map(Map.Entry::getKey)
          .flatMap(
              hot ->
                  IntStream.rangeClosed(hot.line - CONTEXT, hot.line + CONTEXT)
                      .filter(line -> line >= 1 && line <= lines(hot).size())
                      .mapToObj(line -> new Place(hot.file, line)))
          .distinct()
          .sorted(comparing(Place::file).thenComparing(Place::line))
          .map(
              place ->
                  new Exhibit.HotLines.Line(
                      place.file,
                      place.line,
                      Ascii.truncate(
                          lines(place).get(place.line - 1).stripTrailing(), LONGEST_LINE, "…"),
                      Flames.rounded(nanos.getOrDefault(place, 0.0))))
          .toList();
    }
  }

  SourceLines(TimeSpent time, HotSpot spot) {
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
    base.nanos.forEach((place, nanos) -> before.merge(base.key(place), nanos, Double::sum));
    Map<Place, Double> extra = new HashMap<>(head.nanos);
    extra.replaceAll((place, nanos) -> nanos - before.getOrDefault(head.key(place), 0.0));
    extra.values().removeIf(nanos -> nanos <= 0);
    double all = extra.values().stream().mapToDouble(Double::doubleValue).sum();
    Map<String, Double> parts = new LinkedHashMap<>();
    extra.entrySet().stream()
        .sorted(Map.Entry.<Place, Double>comparingByValue().reversed())
        .forEach(line -> parts.put(line.getKey().toString(), line.getValue() / all));
    return parts;
  }

  Optional<Exhibit> exhibit(String function) {
    return Optional.<Exhibit>of(
            new Exhibit.HotLines("The hot lines of " + function, base.excerpt(), head.excerpt()))
        .filter(unused -> !head.excerpt().isEmpty());
  }
}
