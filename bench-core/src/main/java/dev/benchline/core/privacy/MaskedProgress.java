package dev.benchline.core.privacy;

import dev.benchline.core.Progress;
import java.time.Duration;

/** Passes progress on without its secrets. */
record MaskedProgress(Progress shown, Redaction redaction) implements Progress {
  @Override
  public void begin(String phase, int steps) {
    shown.begin(redaction.withoutSecrets(phase), steps);
  }

  @Override
  public void working(String step, double interimNanos) {
    shown.working(redaction.withoutSecrets(step), interimNanos);
  }

  @Override
  public void estimated(String step, double ratio, int pairs) {
    shown.estimated(redaction.withoutSecrets(step), ratio, pairs);
  }

  @Override
  public void remaining(Duration time) {
    shown.remaining(time);
  }

  @Override
  public void finished(String step, String outcome, double nanos) {
    shown.finished(redaction.withoutSecrets(step), redaction.withoutSecrets(outcome), nanos);
  }

  @Override
  public void waiting(String awaited, Duration time) {
    shown.waiting(redaction.withoutSecrets(awaited), time);
  }

  @Override
  public void end() {
    shown.end();
  }

  @Override
  public void note(String message) {
    shown.note(redaction.withoutSecrets(message));
  }

  @Override
  public void detail(String message) {
    shown.detail(redaction.withoutSecrets(message));
  }
}
