package dev.benchline.app;

import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.ab.CounterRows;
import dev.benchline.compare.explain.Explainer;
import dev.benchline.compare.proof.Prover;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Series;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is measured after the verdicts of a comparison. */
record AfterVerdicts(
    Services services, boolean counters, boolean explain, Optional<Prover> prover) {
  /**
   * Judges and follows up on one build of the sides. Only if the budget has stopped them are they
   * built again.
   */
  AbResult after(Function<Sides, AbResult> judge, Explainer.Staging staging) {
    AtomicBoolean stopped = new AtomicBoolean();
    AbResult result =
        staging.with(
            sides -> {
              AbResult judged = judge.apply(sides);
              stopped.set(sides.isAborted());
              return stopped.get() ? judged : addTo(judged, work -> work.apply(sides));
            });
    return stopped.get() ? addTo(result, staging) : result;
  }

  private AbResult addTo(AbResult judged, Explainer.Staging staging) {
    AbResult explained =
        explain || prover.isPresent()
            ? services.explainer().explain(judged, proving(staging, series -> true))
            : judged;
    return counters && !services.isCancelled()
        ? staging.with(
            sides ->
                new CounterRows(services.thresholds(), services.settings.progress)
                    .addTo(explained, sides))
        : explained;
  }

  /** Follows an explanation with its proof, on the same sides. */
  Explainer.Staging proving(Explainer.Staging staging, Predicate<Series> wanted) {
    return prover.isEmpty()
        ? staging
        : explaining ->
            staging.with(sides -> prover.get().prove(explaining.apply(sides), wanted, sides));
  }

  static Optional<Prover> prover(boolean isWanted, @Nullable Duration budget, Services services) {
    return isWanted
        ? Optional.of(new Prover(budget, services.settings.progress))
        : Optional.empty();
  }
}
