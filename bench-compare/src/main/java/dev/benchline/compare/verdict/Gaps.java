package dev.benchline.compare.verdict;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.core.suite.Spec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what could not be judged. Its findings are caveats, so that they travel with a saved row.
 */
@Internal
public final class Gaps {
  private static final String UNLIKE_INPUTS = "the input differs from the base's";
  private static final String MEANT = ", as is meant";
  private static final String MEANT_REMOVAL = "removed" + MEANT;

  private Gaps() {}

  /**
   * The rows, with no verdict where the inputs differ, and with a caveat on each removal that is
   * meant.
   */
  public static List<Comparison> marked(List<Comparison> rows, Intentions meant) {
    Map<String, String> unlike = new HashMap<>();
    rows.stream()
        .filter(Gaps::hasUnlikeInputs)
        .forEach(row -> unlike.put(row.series().label(), inputCaveat(row, meant)));
    return rows.stream().map(row -> marked(row, unlike.get(row.series().label()), meant)).toList();
  }

  private static Comparison marked(Comparison row, @Nullable String inputCaveat, Intentions meant) {
    if (row.verdict() == Verdict.REMOVED && meant.coversRemovalOf(row.series())) {
      return row.withCaveats(List.of(MEANT_REMOVAL));
    } else if (inputCaveat == null || row.rule().isEmpty()) {
      return row;
    }
    List<String> caveats =
        Stream.concat(
                Stream.of(inputCaveat),
                row.caveats().stream().filter(caveat -> !caveat.equals(Comparer.EDITED)))
            .toList();
    return new Comparison(
        row.base(), row.head(), Verdict.INCONCLUSIVE, false, row.change(), "", caveats);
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

  private static String inputCaveat(Comparison row, Intentions meant) {
    String input =
        Ascii.truncate(
            requireNonNull(row.head()).detail(Measurement.INPUT).orElseThrow(),
            Intentions.INPUT_DIGITS,
            "");
    return UNLIKE_INPUTS
        + (meant.changedInputs().contains(input)
            ? MEANT
            : " (if that is meant, list \"" + input + "\" under changed-inputs in benchline.toml)");
  }

  static boolean isOfUnlikeInputs(Comparison row) {
    return row.caveats().stream().anyMatch(caveat -> caveat.startsWith(UNLIKE_INPUTS));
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
                    && !row.caveats().contains(MEANT_REMOVAL));
  }

  /** Whether any of the {@link #marked} rows should have had a verdict, and has none. */
  public static boolean isAnyIn(List<Comparison> rows, Run head) {
    return rows.stream().anyMatch(Gaps::isUnjudged)
        || removals(rows)
            .anyMatch(
                row ->
                    head.warnings().stream()
                        .anyMatch(
                            warning -> Spec.isStrayDatasetIn(row.series().program(), warning)));
  }

  /** Whether there was no base for any row, other than because the benchmarks are new. */
  public static boolean lacksBase(List<Comparison> rows) {
    return rows.stream()
        .noneMatch(
            row ->
                row.head() != null
                    && (row.base() != null
                        || row.head().notes().stream()
                            .anyMatch(note -> note.startsWith(Measurement.NEW_TO_BASE))));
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
        || (wasMeasured && head.median().isPresent() && !base.unit().isLike(head.unit()))
        || (row.series().isMain() && !head.hasDirection())
        || (isOfUnlikeInputs(row) && !row.caveats().contains(UNLIKE_INPUTS + MEANT));
  }
}
