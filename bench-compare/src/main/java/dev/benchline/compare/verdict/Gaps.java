package dev.benchline.compare.verdict;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what could not be judged. */
@Internal
public final class Gaps {

  private Gaps() {}

  /**
   * The rows, with no verdict where the inputs differ, and with a caveat on each removal that is
   * meant.
   */
  public static List<Comparison> marked(List<Comparison> rows, Intentions meant) {
    Map<String, String> changedInputs = new HashMap<>();
    rows.stream()
        .filter(Gaps::hasUnlikeInputs)
        .forEach(row -> changedInputs.put(row.series().label(), inputOf(row)));
    return rows.stream()
        .map(row -> marked(row, changedInputs.get(row.series().label()), meant))
        .toList();
  }

  private static Comparison marked(
      Comparison row, @Nullable String changedInput, Intentions meant) {
    if (row.verdict() == Verdict.REMOVED && meant.coversRemovalOf(row.series())) {
      return row.with(Fact.INTENDED).withCaveats(List.of("removed, as is meant"));
    } else if (changedInput == null || !row.isJudged()) {
      return row;
    }
    boolean isMeant = meant.changedInputs().contains(changedInput);
    List<String> caveats = new ArrayList<>(row.caveats());
    // The new caveat says the same more exactly.
    caveats.remove(Comparer.EDITED);
    caveats.add(
        0,
        "the input differs from the base's"
            + (isMeant
                ? ", as is meant"
                : " (if that is meant, list \""
                    + changedInput
                    + "\" under changed-inputs in benchline.toml)"));
    Comparison unjudged =
        new Comparison(
                row.base(),
                row.head(),
                Verdict.INCONCLUSIVE,
                false,
                row.change(),
                "",
                caveats,
                Sets.difference(row.facts(), Set.of(Fact.DEFAULT_THRESHOLD)))
            .with(Fact.UNLIKE_INPUTS);
    return isMeant ? unjudged.with(Fact.INTENDED) : unjudged;
  }

  /**
   * A command's line is its code as much as its input, so one that is slower stays a regression.
   */
  private static boolean hasUnlikeInputs(Comparison row) {
    return row.base() != null
        && row.head() != null
        && row.series().isMain()
        && Comparer.differ(row.base(), row.head(), Measurement.INPUT)
        && !(row.series().backend().equals(Series.COMMAND_BACKEND)
            && row.verdict() == Verdict.REGRESSED);
  }

  private static String inputOf(Comparison row) {
    return Ascii.truncate(
        requireNonNull(row.head()).detail(Measurement.INPUT).orElseThrow(),
        Intentions.INPUT_DIGITS,
        "");
  }

  /**
   * The benchmarks that are gone, unless that is meant. A lesser figure that is gone is no
   * benchmark.
   */
  static Stream<Comparison> removals(List<Comparison> rows) {
    boolean hasMain = rows.stream().anyMatch(row -> row.series().isMain());
    return rows.stream()
        .filter(
            row ->
                row.verdict() == Verdict.REMOVED
                    && (row.series().isMain() || !hasMain)
                    && !row.has(Fact.INTENDED));
  }

  /** Whether any of the {@link #marked} rows should have had a verdict, and has none. */
  public static boolean isAnyIn(List<Comparison> rows, Run head) {
    return rows.stream().anyMatch(Gaps::isUnjudged)
        || removals(rows)
            .anyMatch(row -> head.programsWithStrayDatasets().contains(row.series().program()));
  }

  /** Whether there was no base for any row, other than because the benchmarks are new. */
  public static boolean lacksBase(List<Comparison> rows) {
    return rows.stream()
        .noneMatch(row -> row.head() != null && (row.base() != null || row.head().isNewToBase()));
  }

  private static boolean isUnjudged(Comparison row) {
    Measurement base = row.base();
    Measurement head = row.head();
    if (base == null || head == null) {
      return false;
    }
    boolean wasMeasured = base.median().isPresent();
    return (base.failure().isPresent() && !row.headFailed())
        || (wasMeasured && head.outcome() instanceof Outcome.Skipped)
        || (wasMeasured
            && head.median().isPresent()
            && (!base.unit().isLike(head.unit())
                || (!row.isJudged() && Comparer.haveOtherClocks(base, head))))
        || (row.series().isMain() && !head.hasDirection())
        || (row.has(Fact.UNLIKE_INPUTS) && !row.has(Fact.INTENDED));
  }
}
