package dev.benchline.core.importer;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.benchline.core.Hashes;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.regex.Pattern;

/** Benchmarks that their tool gives one name. The later ones are numbered, as in "sort #2". */
@Internal
public final class Namesakes {
  private static final Pattern NUMBER = Pattern.compile(" #\\d+$");

  private Namesakes() {}

  /** The first has the place 1. */
  public static String name(String shared, int place) {
    return place == 1 ? shared : shared + " #" + place;
  }

  public static String withoutNumber(String name) {
    return NUMBER.matcher(name).replaceFirst("");
  }

  public static List<Series> numbered(List<Series> given) {
    Multiset<Series> seen = HashMultiset.create();
    return given.stream()
        .map(
            one ->
                ImportedRun.series(
                    name(one.benchmark(), seen.add(one, 1) + 1), one.dataset(), one.metric()))
        .toList();
  }

  /**
   * Says how many benchmarks share a timing's name. Only their order tells them apart, so two sides
   * that have different numbers of them are not compared.
   */
  public static Measurement counted(Measurement timing, int namesakes) {
    return timing.withDetail(Measurement.INPUT, Hashes.id(List.of("namesakes", "" + namesakes)));
  }
}
