package dev.benchline.compare.review;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import dev.benchline.compare.verdict.Speedups;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises variants in the names that another tool gave its benchmarks.
 *
 * @param tags whole words of a name, the baseline's first
 */
public record VariantTags(List<String> tags) {
  public static final VariantTags NONE = new VariantTags(List.of());

  public VariantTags {
    tags = List.copyOf(tags);
  }

  /** Empty if no timing has a tag. One that has no counterpart still gets a row. */
  public Optional<Speedups> speedups(List<Measurement> measurements) {
    Map<String, Pattern> words =
        Maps.toMap(
            tags,
            tag ->
                Pattern.compile("(?<![\\p{L}\\p{N}])" + Pattern.quote(tag) + "(?![\\p{L}\\p{N}])"));
    Map<Series, Speedups.Row> rows = new LinkedHashMap<>();
    for (Measurement timing : Collections2.filter(measurements, one -> one.series().isTime())) {
      Series series = timing.series();
      words.entrySet().stream()
          .filter(word -> word.getValue().matcher(series.label()).find())
          .max(comparingInt(word -> word.getKey().length()))
          .ifPresent(
              word -> {
                Series shared =
                    new Series(
                        without(word.getValue(), series.benchmark()),
                        without(word.getValue(), series.dataset()),
                        series.backend(),
                        series.variant(),
                        series.metric());
                boolean taken =
                    rows.containsKey(shared)
                        && rows.get(shared).timings().containsKey(word.getKey());
                rows.computeIfAbsent(
                        taken ? series : shared,
                        key -> new Speedups.Row(key, new LinkedHashMap<>()))
                    .timings()
                    .put(word.getKey(), timing);
              });
    }
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(new Speedups(List.copyOf(words.keySet()), List.copyOf(rows.values())));
  }

  /** A tag in square brackets takes them with it, since its neighbours there vary with it. */
  private static String without(Pattern tag, String name) {
    Matcher found = tag.matcher(name);
    if (!found.find()) {
      return name;
    }
    int open = name.lastIndexOf('[', found.start());
    int close = open < 0 ? -1 : name.indexOf(']', open);
    boolean bracketed = close >= found.end();
    String before = name.substring(0, bracketed ? open : found.start());
    String after = name.substring(bracketed ? close + 1 : found.end());
    return (bracketed ? before + after : before + "*" + after).strip();
  }
}
