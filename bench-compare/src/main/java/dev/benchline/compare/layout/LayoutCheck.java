package dev.benchline.compare.layout;

import com.google.common.collect.Maps;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.explain.Evidence;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;

/**
 * Keeps of each change in a project's native code only what survives builds with aligned code.
 * Whatever goes wrong, the first verdict stands.
 */
public final class LayoutCheck {
  /** No layout has been seen to cost as much as this. */
  private static final double LARGEST_RATIO = 4;

  /** An interval from fewer pairs is only their range. */
  private static final int LEAST_PAIRS = 10;

  private final AbResult first;
  private final Sides sides;
  private final Map<Series, Comparison> rows = new LinkedHashMap<>();
  private final Map<Series, AbResult.Trail> trails;
  private final Map<Series, Explanation> explanations;

  /** By the label of a timing. */
  private final Map<String, Sides> aligned = new LinkedHashMap<>();

  private final Map<Comparison, LayoutSuspicion> suspicions = new LinkedHashMap<>();
  private final Set<String> resized = new HashSet<>();

  /** {@code sides} are the builds on which each verdict now rests. */
  public record Checked(AbResult result, Sides sides) {}

  private LayoutCheck(AbResult first, Sides sides) {
    this.first = first;
    this.sides = sides;
    first.comparisons().rows().forEach(row -> rows.put(row.series(), row));
    this.trails = new HashMap<>(first.trails());
    this.explanations = new HashMap<>(first.explanations());
  }

  /** {@code judge} compares the aligned builds as the first were compared. */
  public static Checked of(AbResult first, Sides sides, Function<Sides, AbResult> judge) {
    LayoutCheck check = new LayoutCheck(first, sides);
    List<Comparison> timings =
        first.comparisons().rows().stream()
            .filter(
                row ->
                    row.series().isTime()
                        && row.change().ratio() < LARGEST_RATIO
                        && row.change().ratio() > 1 / LARGEST_RATIO)
            .filter(row -> !check.changesWith(row).isEmpty())
            .toList();
    if (timings.isEmpty() || first.comparisons().head().run().interrupted()) {
      return new Checked(first, sides);
    }
    try {
      timings.forEach(check::rebuild);
      if (!check.aligned.isEmpty()) {
        AbResult again = judge.apply(new SwappedSides(sides, check.aligned, false));
        check.suspicions.forEach((timing, suspicion) -> check.settle(timing, suspicion, again));
      }
    } catch (Cancelled e) {
      check.suspicions.keySet().forEach(timing -> check.doubt(timing, "interrupted"));
    }
    return check.checked();
  }

  /** The changes in a timing, and in the figures that go with it, such as its processor time. */
  private List<Comparison> changesWith(Comparison timing) {
    return first.comparisons().rows().stream()
        .filter(row -> row.verdict() == Verdict.REGRESSED || row.verdict() == Verdict.IMPROVED)
        .filter(row -> row.series().label().equals(timing.series().label()))
        .filter(row -> !row.unit().isExact() && !row.unit().name().equals(Unit.BYTES.name()))
        .toList();
  }

  private void rebuild(Comparison timing) {
    Series series = sides.unmasked(timing.series());
    try {
      if (sides.mayDifferByLayout(series)) {
        sides.benchmarks().stream()
            .filter(benchmark -> benchmark.series().equals(series))
            .findFirst()
            .flatMap(benchmark -> LayoutSuspicion.of(benchmark, timing))
            .ifPresent(
                suspicion ->
                    sides
                        .aligned(series)
                        .ifPresent(
                            builds -> {
                              aligned.put(series.label(), builds);
                              suspicions.put(timing, suspicion);
                            }));
      }
    } catch (BenchlineException e) {
      doubt(timing, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  private void doubt(Comparison timing, String reason) {
    rows.put(
        timing.series(),
        timing.withCaveats(List.of("code layout may account for it, but " + reason)));
  }

  private void settle(Comparison timing, LayoutSuspicion suspicion, AbResult again) {
    Map<Series, Comparison> remeasured =
        Maps.uniqueIndex(again.comparisons().rows(), Comparison::series);
    Comparison alignedTiming = remeasured.get(timing.series());
    AbResult.Trail trail = again.trails().get(timing.series());
    if (alignedTiming == null || trail == null || trail.pairs().size() < LEAST_PAIRS) {
      doubt(timing, "the aligned builds got no verdict");
      return;
    }
    List<Comparison> changes = changesWith(timing);
    boolean isTimingGone =
        changes.contains(timing) && Survival.of(timing, alignedTiming) == Survival.NONE;
    for (Comparison row : changes) {
      Comparison second = remeasured.getOrDefault(row.series(), alignedTiming);
      Survival survival = Survival.of(row, second);
      if (survival == Survival.NONE || (survival == Survival.UNKNOWN && isTimingGone)) {
        dismiss(row, second, suspicion);
      } else if (survival == Survival.PART) {
        resize(row, second, suspicion, trail);
      } else if (survival == Survival.UNKNOWN && row.equals(timing)) {
        doubt(
            timing,
            "the aligned builds got no verdict ("
                + ChangeWords.of(second.change(), second.unit())
                + ")");
      }
    }
  }

  private void dismiss(Comparison row, Comparison second, LayoutSuspicion suspicion) {
    String left = ChangeWords.of(second.change(), second.unit());
    rows.put(
        row.series(),
        row.withVerdict(Verdict.INCONCLUSIVE)
            .with(Fact.LAYOUT)
            .withCaveats(List.of("code layout; with the code aligned, " + left)));
    explain(row, suspicion, "With the code of both sides aligned, it is " + left + ".", true);
  }

  private void resize(
      Comparison row, Comparison second, LayoutSuspicion suspicion, AbResult.Trail trail) {
    String shipped = ChangeWords.of(row.change().ratio(), row.unit());
    rows.put(
        row.series(),
        second.withCaveats(List.of("measured with the code aligned; as built, " + shipped)));
    if (row.series().isTime()) {
      trails.put(row.series(), trail);
      resized.add(sides.unmasked(row.series()).label());
    }
    explain(
        row,
        suspicion,
        "That is with the code of both sides aligned; as built, it is " + shipped + ".",
        false);
  }

  /**
   * Unless the layout is all of it, the reported change has its part taken out, so it has no share.
   */
  private void explain(Comparison row, LayoutSuspicion suspicion, String measured, boolean isAll) {
    String text =
        isAll ? suspicion.sentence() + " " + measured : measured + " " + suspicion.sentence();
    Evidence evidence =
        new Evidence(
            Evidence.Kind.LAYOUT,
            suspicion.name(),
            text,
            isAll ? OptionalDouble.of(1) : OptionalDouble.empty(),
            List.of());
    explanations.put(
        row.series(),
        new Explanation(row.series().isTime() ? text : "", List.of(evidence), List.of()));
  }

  private Checked checked() {
    Comparisons all = first.comparisons();
    Comparisons settled =
        new Comparisons(
            all.base(), all.head(), List.copyOf(rows.values()), all.incomplete(), all.warnings());
    return new Checked(
        AbFile.redacted(new AbResult(first.id(), settled, trails, explanations), sides.redaction()),
        new SwappedSides(sides, Maps.filterKeys(aligned, resized::contains), true));
  }
}
