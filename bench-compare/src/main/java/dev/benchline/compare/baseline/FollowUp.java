package dev.benchline.compare.baseline;

import dev.benchline.compare.verdict.Comparison;
import dev.benchline.compare.verdict.Comparisons;
import dev.benchline.core.Internal;
import dev.benchline.core.ShellWords;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes the {@code ab} command that would settle what is only suspected. */
@Internal
public final class FollowUp {
  private static final int MOST_PROGRAMS = 20;

  private FollowUp() {}

  /**
   * Empty if nothing is suspected, if the base is no commit, or if the flags are not those of the
   * revision.
   */
  public static Optional<String> command(Comparisons comparisons) {
    List<Series> suspects =
        comparisons.rows().stream()
            .filter(Comparison::isSuspected)
            .map(Comparison::series)
            .toList();
    Revision base = comparisons.base().run().revision();
    Run head = comparisons.head().run();
    if (suspects.isEmpty() || !base.isCommit() || head.settings().containsKey(Run.AD_HOC)) {
      return Optional.empty();
    }
    List<String> words = new ArrayList<>(List.of("benchline", "ab"));
    // Another tool's benchmarks are run by the commands in benchline.toml, which "ab" takes by
    // default.
    if (head.tool().equals(Run.OWN_TOOL)) {
      suspects.stream()
          .map(Series::program)
          .distinct()
          .limit(MOST_PROGRAMS)
          .map(path -> path.startsWith("-") ? "./" + path : path)
          .forEach(words::add);
    }
    words.addAll(List.of("--base", "rev=" + base.shortId()));
    if (head.revision().isCommit()
        && !head.revision().dirty()
        && !head.revision().id().equals(base.id())) {
      words.addAll(List.of("--new", "rev=" + head.revision().shortId()));
    }
    Series worst = suspects.get(0);
    if (head.tool().equals(Run.OWN_TOOL) && !worst.variant().isEmpty()) {
      words.addAll(
          List.of("--base", "variant=" + worst.variant(), "--new", "variant=" + worst.variant()));
    } else if (worst.program().endsWith(".fut")
        && !worst.backend().isEmpty()
        && !worst.backend().equals("c")) {
      words.add("--backend=" + worst.backend());
    }
    return Optional.of(ShellWords.join(words));
  }
}
