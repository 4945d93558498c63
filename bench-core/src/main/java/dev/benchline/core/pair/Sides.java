package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import dev.benchline.core.result.Run;
import java.util.List;

/**
 * Two sides that are built and ready to be measured. Any method here or in a {@link Matchup} may
 * throw {@link dev.benchline.core.Cancelled}.
 */
public interface Sides {
  /** The base's revision, machine and toolchains, with the figures of its builds. */
  Run base();

  Run head();

  @Internal
  List<Matchup> matchups();

  /** Kills whatever is being measured, from any thread. */
  void abort();
}
