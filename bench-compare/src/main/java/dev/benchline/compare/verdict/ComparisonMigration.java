package dev.benchline.compare.verdict;

import com.google.common.collect.ImmutableMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Recovers the facts of a comparison that an earlier release saved only as sentences. The texts
 * here are those that it wrote, and must never change.
 */
final class ComparisonMigration {
  private static final ImmutableMap<String, Fact> CAVEAT_STARTS =
      ImmutableMap.of(
          "the input differs from the base's", Fact.UNLIKE_INPUTS,
          "the input differs from the base's, as is meant", Fact.INTENDED,
          "removed, as is meant", Fact.INTENDED,
          "the result differs", Fact.RESULT_DIFFERS,
          "the executables are identical", Fact.SAME_CODE);

  private ComparisonMigration() {}

  static Set<Fact> facts(String rule, List<String> caveats) {
    Set<Fact> facts = EnumSet.noneOf(Fact.class);
    if (rule.endsWith(" by default")) {
      facts.add(Fact.DEFAULT_THRESHOLD);
    }
    CAVEAT_STARTS.forEach(
        (start, fact) -> {
          if (caveats.stream().anyMatch(caveat -> caveat.startsWith(start))) {
            facts.add(fact);
          }
        });
    return facts;
  }
}
