package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import java.time.Duration;

/** Takes samples one by one, and says when there are enough. */
@Internal
public interface StoppingRule<S> {
  /** {@code spent} is the wall time since the rule was given its task. */
  boolean isDoneAfter(S sample, Duration spent);
}
