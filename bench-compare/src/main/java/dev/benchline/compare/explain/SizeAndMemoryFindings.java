package dev.benchline.compare.explain;

import static java.util.Objects.requireNonNull;

import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.result.Magnitudes;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sizes and peak memory that were measured with a timing. */
record SizeAndMemoryFindings(Series timing, Comparisons all) {
  boolean memoryRose() {
    return risen().anyMatch(SizeAndMemoryFindings::isMemory);
  }

  /** All but the one that is being explained. */
  List<Finding> of(Series explained) {
    return risen()
        .filter(row -> !row.series().equals(explained))
        .map(row -> finding(row, explained.isTime()))
        .toList();
  }

  private Stream<Comparison> risen() {
    return all.rows().stream()
        .filter(
            row ->
                row.verdict() == Verdict.REGRESSED
                    && row.unit().equals(Unit.BYTES)
                    && (row.series().label().equals(timing.label())
                        || row.series().label().equals(timing.program())));
  }

  private static boolean isMemory(Comparison row) {
    return row.series().metric().startsWith(Series.MEMORY);
  }

  private static Finding finding(Comparison row, boolean ofTime) {
    String metric = row.series().metric();
    String text =
        (isMemory(row)
                ? "Peak memory (" + metric.substring(Series.MEMORY.length()) + ")"
                : "The " + metric + " of the program")
            + " rose from "
            + bytes(row.base())
            + " to "
            + bytes(row.head())
            + ".";
    return new Finding(
        isMemory(row) && ofTime ? Finding.Rank.MEMORY : Finding.Rank.ASIDE,
        isMemory(row) ? Evidence.Kind.MEMORY : Evidence.Kind.SIZE,
        metric,
        text,
        List.of());
  }

  private static String bytes(@Nullable Measurement side) {
    return Magnitudes.bytes(requireNonNull(side).median().orElseThrow());
  }
}
