package dev.benchline.compare.explain;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.compare.verdict.Fact;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.Experiment;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Adds explanations to a paired result. The verdicts stay as they are, whatever goes wrong. */
public final class Explainer {
  private final Progress progress;
  private final Extensions extensions;

  /**
   * Builds the result's two sides again, as in {@code work -> runner.pair(suite, pairing, work)}.
   */
  public interface Staging {
    AbResult with(Function<Sides, AbResult> work);
  }

  /** Uses Benchline's own finders and readers, and those of the plug-ins on the class path. */
  public Explainer(Progress progress) {
    this(progress, Extensions.all(List.of()));
  }

  @Internal
  public Explainer(Progress progress, Extensions extensions) {
    this.extensions = extensions;
    this.progress = progress;
  }

  /**
   * Explains each regression, also one that a budget left suspected. With none, nothing is built.
   */
  public AbResult explain(AbResult result, Staging staging) {
    return explain(result, series -> true, staging);
  }

  /** Explains only the regressions of the wanted series. */
  public AbResult explain(AbResult result, Predicate<Series> wanted, Staging staging) {
    Map<Series, Explanation> explanations = new HashMap<>();
    result
        .comparisons()
        .rows()
        .forEach(
            row ->
                explanations.put(
                    row.series(),
                    result.explanations().getOrDefault(row.series(), Explanation.NONE).ofLayout()));
    List<Comparison> regressions =
        result.comparisons().rows().stream()
            .filter(
                row ->
                    row.verdict() == Verdict.REGRESSED
                        && (row.confirmed() || row.has(Fact.CUT_SHORT))
                        && !row.has(Fact.FOLLOWS_DEVICE)
                        && wanted.test(row.series())
                        && !row.series().isCounter())
            .sorted(
                comparing((Comparison row) -> row.series().program())
                    .thenComparing(row -> !row.series().isTime()))
            .toList();
    AtomicReference<Redaction> redaction = new AtomicReference<>(new Redaction());
    Supplier<AbResult> soFar =
        () ->
            AbFile.redacted(
                new AbResult(result.id(), result.comparisons(), result.trails(), explanations),
                requireNonNull(redaction.get()));
    if (regressions.isEmpty()) {
      return soFar.get();
    }
    try {
      return staging.with(
          sides -> {
            redaction.set(sides.redaction());
            explainEach(
                regressions,
                result.comparisons(),
                sides,
                (series, found) ->
                    explanations.merge(series, found, (layout, own) -> own.plus(layout)));
            return soFar.get();
          });
    } catch (Cancelled | BenchlineException e) {
      Explanation missing =
          missing(e instanceof Cancelled ? "interrupted" : String.valueOf(e.getMessage()));
      regressions.forEach(row -> explanations.replace(row.series(), Explanation.NONE, missing));
      return soFar.get();
    }
  }

  /** The same, on sides that are built already. */
  @Internal
  public AbResult explain(AbResult result, Predicate<Series> wanted, Sides sides) {
    return explain(result, wanted, work -> work.apply(sides));
  }

  private void explainEach(
      List<Comparison> regressions,
      Comparisons all,
      Sides sides,
      BiConsumer<Series, Explanation> found) {
    Map<PairedBenchmark, Investigation> investigations = new HashMap<>();
    progress.begin("Explaining", regressions.size());
    try {
      String program = "";
      for (Comparison row : regressions) {
        if (!program.equals(row.series().program())) {
          program = row.series().program();
          investigations.clear();
        }
        progress.working(row.series().label(), Double.NaN);
        Optional<Investigation> investigation =
            benchmarkOf(sides.unmasked(row.series()), sides, investigations.keySet())
                .flatMap(
                    benchmark ->
                        benchmark
                            .inspectors()
                            .map(
                                both ->
                                    investigations.computeIfAbsent(
                                        benchmark,
                                        unused ->
                                            new Investigation(
                                                both,
                                                () ->
                                                    sides
                                                        .experiment(benchmark.series())
                                                        .map(Experiment::deltas)
                                                        .orElse(List.of()),
                                                sides.redaction().of(benchmark.series()),
                                                all,
                                                extensions))));
        found.accept(
            row.series(),
            investigation
                .map(one -> explain(row, one))
                .orElseGet(
                    () ->
                        row.series().isTime()
                            ? missing(
                                "this benchmark times itself, so its measured part cannot be told from the rest of its process")
                            : Explanation.NONE));
        progress.finished(row.series().label(), row.series().metric(), Double.NaN);
      }
    } finally {
      progress.end();
    }
  }

  /**
   * A program's size belongs to no dataset, so any will do: one that has been investigated, if
   * there is one.
   */
  private static Optional<PairedBenchmark> benchmarkOf(
      Series series, Sides sides, Set<PairedBenchmark> examined) {
    return sides.benchmarks().stream()
        .filter(
            benchmark ->
                series.dataset().isEmpty()
                    ? benchmark.series().program().equals(series.program())
                    : benchmark.series().label().equals(series.label()))
        .min(
            comparing((PairedBenchmark benchmark) -> !benchmark.series().equals(series))
                .thenComparing(benchmark -> !examined.contains(benchmark))
                .thenComparing(benchmark -> benchmark.inspectors().isEmpty()));
  }

  private static Explanation explain(Comparison row, Investigation investigation) {
    try {
      // Where the project does its own building, only time can be explained.
      return row.series().isTime() || !investigation.origin().isUnknown()
          ? investigation.explain(row)
          : Explanation.NONE;
    } catch (BenchlineException e) {
      return missing(String.valueOf(e.getMessage()));
    }
  }

  private static Explanation missing(String reason) {
    return new Explanation(
        "There is no explanation: " + reason.lines().findFirst().orElse("") + ".",
        List.of(),
        List.of());
  }
}
