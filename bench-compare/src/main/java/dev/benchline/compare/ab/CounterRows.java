package dev.benchline.compare.ab;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Streams;
import dev.benchline.compare.verdict.Comparer;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Probe;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Adds the counts of instructions and misses to a paired result. They stand beside its timings,
 * whose verdicts stay as they are.
 */
@Internal
public record CounterRows(Thresholds thresholds, Progress progress) {
  public AbResult addTo(AbResult result, Sides sides) {
    Comparisons before = result.comparisons();
    Map<Series, PairedBenchmark> benchmarks =
        sides.benchmarks().stream()
            .collect(
                toMap(
                    one -> sides.redaction().of(one.series()),
                    one -> one,
                    (first, later) -> first));
    List<Comparison> timings =
        before.rows().stream()
            .filter(
                row ->
                    row.series().isTime() && row.isJudged() && benchmarks.containsKey(row.series()))
            .toList();
    List<Comparison> rows = new ArrayList<>(before.rows());
    List<String> warnings = new ArrayList<>(before.warnings());
    progress.begin("Counting", timings.size());
    try {
      for (Comparison timing : timings) {
        progress.working(timing.series().label(), Double.NaN);
        try {
          rows.addAll(count(timing, requireNonNull(benchmarks.get(timing.series()))));
        } catch (BenchlineException e) {
          warnings.add(Probe.uncounted(timing.series(), e));
        }
        progress.finished(timing.series().label(), "counted", Double.NaN);
      }
    } catch (Cancelled e) {
      warnings.add("interrupted while counting");
    } finally {
      progress.end();
    }
    return AbFile.redacted(
        new AbResult(
            result.id(),
            new Comparisons(before.base(), before.head(), rows, before.incomplete(), warnings),
            result.trails(),
            result.explanations()),
        sides.redaction());
  }

  private List<Comparison> count(Comparison timing, PairedBenchmark benchmark) {
    SideInspector.Both sides = benchmark.inspectors().orElseThrow(Probe::missing);
    Comparer comparer = new Comparer(thresholds, Map.of());
    return Streams.zip(
            sides.base().count(requireNonNull(timing.base())).stream(),
            sides.head().count(requireNonNull(timing.head())).stream(),
            comparer::compare)
        .toList();
  }
}
