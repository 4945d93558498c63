package dev.benchline.report.site;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.history.Lineage;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.compare.verdict.Change;
import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Unit;
import dev.benchline.report.Quantities;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives each step the one figure that every page leads with: the paired one, where there is one.
 */
final class StepSizes {
  /**
   * @param basis what was measured against what
   * @param paired the comparison that the figure is from; null if it is from history
   */
  record Size(double ratio, String words, String basis, AbPages.@Nullable Entry paired) {}

  private record Range(int from, int to) {
    boolean overlaps(Range other) {
      return from < other.to && other.from < to;
    }

    boolean covers(Range other) {
      return from <= other.from && other.to <= to;
    }
  }

  private final Lineage lineage;
  private final ListMultimap<SeriesKey, Step> steps;

  /** The narrowest first. */
  private final List<Map.Entry<AbPages.Entry, Range>> comparisons;

  StepSizes(SiteContent content, List<AbPages.Entry> newestFirst) {
    lineage = content.lineage();
    steps = Multimaps.index(content.changes().steps(), Step::key);
    comparisons =
        newestFirst.stream()
            .flatMap(entry -> range(entry).map(range -> Map.entry(entry, range)).stream())
            .sorted(comparingInt(entry -> entry.getValue().to - entry.getValue().from))
            .toList();
  }

  Size of(Step step) {
    Unit unit = step.key().unit();
    for (Map.Entry<AbPages.Entry, Range> comparison : comparisons) {
      AbPages.Entry entry = comparison.getKey();
      Comparison row = entry.effects().get(step.key().id());
      if (row != null && measures(row, comparison.getValue(), step)) {
        return new Size(
            row.change().ratio(),
            ChangeWords.judged(row.change(), unit),
            "in pairs against " + Revision.label(entry.base()).shortId(),
            entry);
      }
    }
    return new Size(
        step.ratio(), ChangeWords.judged(Change.of(step.ratio()), unit), levels(step), null);
  }

  /**
   * A comparison of part of a step's range counts if it found the change there; one that also spans
   * another step does not, since it measures both.
   */
  private boolean measures(Comparison row, Range compared, Step step) {
    boolean foundIt =
        !step.isDrift() && row.verdict() == (step.isWorse() ? Verdict.REGRESSED : Verdict.IMPROVED);
    return (foundIt
            ? compared.overlaps(range(step))
            : compared.covers(range(step)) && (step.isDrift() || compared.equals(range(step))))
        && steps.get(step.key()).stream()
            .noneMatch(other -> !other.equals(step) && compared.overlaps(range(other)));
  }

  private Range range(Step step) {
    return new Range(lineage.position(step.from()), lineage.position(step.to()));
  }

  private Optional<Range> range(AbPages.Entry entry) {
    return lineage
        .position(entry.base())
        .flatMap(
            from ->
                lineage
                    .position(entry.head())
                    .filter(to -> from < to)
                    .map(to -> new Range(from, to)));
  }

  /**
   * Leaves out the measured levels if they disagree with the ratio, which is corrected for machine
   * noise.
   */
  private static String levels(Step step) {
    double measured = Math.log(step.after() / step.before());
    double net = Math.log(step.ratio());
    Unit unit = step.key().unit();
    if (Math.abs(measured - net) > Math.abs(net) / 3) {
      return "against the runs before, "
          + (step.method() == Step.Method.RAW ? "in the best samples" : "net of machine noise");
    }
    return "in history, "
        + Quantities.of(step.before(), unit)
        + " → "
        + Quantities.of(step.after(), unit);
  }
}
