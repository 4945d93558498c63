package dev.benchline.compare.baseline;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Replaces a default threshold with a series' usual range. One that the user set must be passed
 * too.
 */
final class RangeRule {
  private final ListMultimap<Series, Measurement> repeats = ArrayListMultimap.create();

  /** {@code runs} are of the new side's revision, newest first, and may include that side's own. */
  RangeRule(List<Run> runs) {
    runs.forEach(
        run ->
            run.measurements().stream()
                .filter(m -> m.best().isPresent())
                .forEach(m -> repeats.put(m.series(), m)));
  }

  Comparison apply(Comparison row, UsualRange range) {
    Measurement head = row.head();
    if (head == null || !row.isJudged() || row.isEdited()) {
      return row;
    }
    boolean byDefault = row.has(Fact.DEFAULT_THRESHOLD);
    int side = range.side(head.best().orElseThrow());
    Optional<Measurement> second =
        repeats.get(head.series()).stream()
            .filter(
                other ->
                    other.unit().equals(head.unit()) && !other.outcome().equals(head.outcome()))
            .findFirst();
    boolean agreed =
        second.map(other -> range.side(other.best().orElseThrow()) == side).orElse(true);
    boolean suspect =
        side != 0
            && agreed
            && side == Math.signum(row.change().ratio() - 1)
            && (byDefault
                || row.verdict() == Verdict.REGRESSED
                || row.verdict() == Verdict.IMPROVED);
    if (row.has(Fact.SAME_CODE)) {
      return suspect ? Comparer.unexplained(row) : row;
    }

    List<String> caveats = new ArrayList<>(suspect ? row.caveats() : List.of());
    if (suspect) {
      caveats.add(
          "outside the range of the last "
              + range.count()
              + " revisions, "
              + (second.isPresent() ? "in two runs" : "in one run"));
    } else if (!agreed && side != 0) {
      caveats.add("outside the usual range, but another run is not");
    } else if (side == 0 && row.verdict() != Verdict.INCONCLUSIVE) {
      caveats.add("within the range of the last " + range.count() + " revisions");
    }
    Verdict verdict =
        !suspect
            ? Verdict.INCONCLUSIVE
            : (side > 0) == row.unit().lowerIsBetter() ? Verdict.REGRESSED : Verdict.IMPROVED;
    return new Comparison(
        row.base(),
        head,
        verdict,
        false,
        row.change(),
        byDefault ? "the usual range" + Thresholds.BY_DEFAULT : row.rule(),
        caveats,
        row.facts());
  }
}
