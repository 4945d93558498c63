package dev.benchline.runner.run;

import static java.util.Comparator.comparingDouble;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.prepare.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Stops calling the variants of a sweep that cannot win, and finds those whose results are wrong.
 */
final class Race {
  /**
   * After so many calls, a variant is out if even its best is this many times the leader's median.
   */
  private static final ImmutableSortedMap<Integer, Double> MARGINS =
      ImmutableSortedMap.of(3, 1.5, 6, 1.15, 12, 1.05, 24, 1.02);

  private static final int FINALISTS = 3;
  private static final int FINAL_CALLS = 48;
  static final String DROPPED = "dropped early";

  private Race() {}

  /** Calls them in rounds. Those that are left at the end go on as in any run. */
  static void run(List<Trial> trials) {
    List<Trial> left = trials;
    for (int calls = 1; calls <= FINAL_CALLS && left.size() > 1; calls++) {
      left.stream().filter(Trial::wantsCall).forEach(Trial::call);
      List<Trial> ranked =
          left.stream()
              .filter(trial -> trial.timing().isPresent())
              .sorted(comparingDouble(trial -> trial.sampler().interimNanos()))
              .toList();
      Double margin = MARGINS.get(calls);
      left =
          ranked.stream()
              .filter(
                  trial ->
                      margin == null
                          || trial.sampler().samples().percentile(1)
                              <= margin * ranked.get(0).sampler().interimNanos())
              .limit(calls == FINAL_CALLS ? FINALISTS : ranked.size())
              .toList();
      Sets.difference(Set.copyOf(ranked), Set.copyOf(left)).forEach(trial -> trial.stop(DROPPED));
    }
  }

  /**
   * Fails each variant that is wrong before any is dropped for being slower than it. Where nothing
   * says what is right, that is what most of them give.
   */
  static void check(List<Trial> trials, JobContext job) {
    List<List<Trial>> agreeing = new ArrayList<>();
    List<Results> firsts = new ArrayList<>();
    for (Trial trial : trials) {
      Results own = new Results(job);
      Optional<List<StoredValue>> values = trial.uncheckedResult(own);
      int group =
          values
              .map(
                  given ->
                      Iterables.indexOf(
                          firsts,
                          first -> trial.difference(first.values().orElseThrow(), given).isEmpty()))
              .orElse(0);
      if (values.isPresent() && group < 0) {
        firsts.add(own);
        agreeing.add(new ArrayList<>(List.of(trial)));
      } else {
        values.ifPresent(unused -> agreeing.get(group).add(trial));
        own.close();
      }
    }
    int most = agreeing.stream().mapToInt(List::size).max().orElse(0);
    boolean isClear = agreeing.stream().filter(group -> group.size() == most).count() == 1;
    agreeing.stream()
        .filter(group -> group.size() < most || !isClear)
        .flatMap(List::stream)
        .forEach(
            trial ->
                trial.fail(
                    isClear
                        ? "wrong result: it differs from that of " + most + " other variants"
                        : "the variants give different results, and none is that of most; state the output, or give auto output and a default value"));
    firsts.forEach(Results::close);
  }
}
