package dev.benchline.runner.exec;

import dev.benchline.core.BenchlineException;

/** The sides cannot be kept apart, so nothing that is measured of them would be true. */
public final class Refusal extends BenchlineException {
  public Refusal(String message) {
    super(message);
  }
}
