package dev.benchline.app;

import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.ab.CounterRows;
import dev.benchline.compare.explain.Explainer;
import dev.benchline.core.pair.Sides;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** What is measured after the verdicts of a comparison. */
record FollowUp(Services services, boolean counters, boolean explain) {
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
    AbResult explained = explain ? services.explainer().explain(judged, staging) : judged;
    return counters && !services.isCancelled()
        ? staging.with(
            sides ->
                new CounterRows(services.thresholds(), services.settings.progress)
                    .addTo(explained, sides))
        : explained;
  }
}
