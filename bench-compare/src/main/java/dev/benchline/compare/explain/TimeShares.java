package dev.benchline.compare.explain;

import java.util.Collection;
import java.util.OptionalDouble;

/** Tells how much of the extra time was measured in some kernels or symbols. */
interface TimeShares {
  /** Empty if the profiles do not tell. */
  OptionalDouble shareOf(Collection<String> inBase, Collection<String> inHead);

  default OptionalDouble shareOf(MatchedNames names) {
    return shareOf(names.base(), names.head());
  }
}
