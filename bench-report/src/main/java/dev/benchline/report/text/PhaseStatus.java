package dev.benchline.report.text;

import dev.benchline.compare.verdict.ChangeWords;
import dev.benchline.core.Words;
import dev.benchline.core.result.Unit;
import dev.benchline.report.Quantities;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a phase stands: what it is doing, its estimate so far and the time left. */
final class PhaseStatus {
  private final String phase;
  private final int steps;
  private final Clock clock;
  private final Instant began;
  private int done;
  private String step = "";
  private String estimate = "";
  private @Nullable Instant expectedEnd;

  PhaseStatus(String phase, int steps, Clock clock) {
    this.phase = phase;
    this.steps = steps;
    this.clock = clock;
    this.began = clock.instant();
  }

  void working(String name, double interimNanos) {
    step = name;
    estimate = Double.isNaN(interimNanos) ? "" : Quantities.time(interimNanos);
  }

  void estimated(String name, double ratio, int pairs) {
    step = name;
    estimate = ChangeWords.of(ratio, Unit.NANOSECONDS) + " after " + Words.count(pairs, "pair");
  }

  void remaining(Duration time) {
    expectedEnd = clock.instant().plus(time);
  }

  /** Takes the steps to come to be like those that are over. */
  void finished() {
    done++;
    expectedEnd =
        began.plus(Duration.between(began, clock.instant()).multipliedBy(steps).dividedBy(done));
  }

  String phase() {
    return phase;
  }

  double share() {
    return Math.min(1, (double) done / Math.max(1, steps));
  }

  String count() {
    return done + "/" + steps;
  }

  String step() {
    return step;
  }

  String estimate() {
    return estimate;
  }

  /** Empty if it is not known, or has proved too short. */
  String timeLeft() {
    Duration left =
        expectedEnd == null
            ? Duration.ofSeconds(-1)
            : Duration.between(clock.instant(), expectedEnd);
    return left.isNegative()
        ? ""
        : String.format(Locale.ROOT, "%d:%02d left", left.toMinutes(), left.toSecondsPart());
  }
}
