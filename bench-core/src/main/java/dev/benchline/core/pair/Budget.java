package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import java.time.Duration;

/** The time that some work on two {@link Sides} has taken, and may take. */
@Internal
public interface Budget extends AutoCloseable {
  Duration spent();

  boolean hasRunOut();

  @Override
  void close();
}
