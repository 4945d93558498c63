package dev.benchline.runner.sampling;

import static java.util.Comparator.comparingDouble;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.runner.benchmark.Output;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the variants of a sweep whose results are wrong, and stops sampling those that cannot win.
 */
public final class SuccessiveHalving {
  /**
   * After so many calls, a variant is out if even its best is this many times the leader's median.
   */
  private static final ImmutableMap<Integer, Double> MARGINS =
      ImmutableMap.of(3, 1.5, 6, 1.15, 12, 1.05, 24, 1.02);

  private static final int FINALISTS = 3;
  private static final int FINAL_CALLS = 48;

  private SuccessiveHalving() {}

  /**
   * Samples the lanes in rounds, and gives those that it has dropped. The others go on as in any
   * run.
   */
  public static Set<Lane> run(Sampler sampler, List<Lane> lanes, Convergence rule) {
    sampler.takeTurns(lanes, TurnRule.upTo(1));
    failThoseThatDisagree(lanes);
    Set<Lane> dropped = new HashSet<>();
    List<Lane> left = lanes;
    for (int calls = 2; calls <= FINAL_CALLS && left.size() > 1; calls++) {
      sampler.takeTurns(left.stream().filter(rule::wantsMore).toList(), TurnRule.upTo(calls));
      List<Lane> ranked =
          left.stream().filter(Lane::isAlive).sorted(comparingDouble(Lane::interimNanos)).toList();
      Double margin = MARGINS.get(calls);
      left =
          ranked.stream()
              .filter(
                  lane ->
                      margin == null
                          || Samples.of(lane.nanos()).percentile(1)
                              <= margin * ranked.get(0).interimNanos())
              .limit(calls == FINAL_CALLS ? FINALISTS : ranked.size())
              .toList();
      dropped.addAll(Sets.difference(Set.copyOf(ranked), Set.copyOf(left)));
    }
    return dropped;
  }

  /**
   * Fails each variant that is wrong before any is dropped for being slower than it. Where nothing
   * says what is right, that is what most of them give.
   */
  private static void failThoseThatDisagree(List<Lane> lanes) {
    ListMultimap<Output, Lane> agreeing = LinkedListMultimap.create();
    for (Lane lane : lanes) {
      for (Output output : lane.results().get(0).outputs()) {
        if (output.isReadable() && output.basis() == Output.Basis.NONE) {
          agreeing.put(
              agreeing.keySet().stream()
                  .filter(first -> output.differenceFrom(first).isEmpty())
                  .findFirst()
                  .orElse(output),
              lane);
        }
        if (!agreeing.containsKey(output)) {
          output.close();
        }
      }
    }
    Collection<List<Lane>> groups = Multimaps.asMap(agreeing).values();
    int most = groups.stream().mapToInt(List::size).max().orElse(0);
    boolean isClear = groups.stream().filter(group -> group.size() == most).count() == 1;
    Outcome.Failed wrong =
        new Outcome.Failed(
            Outcome.Cause.WRONG_OUTPUT,
            isClear
                ? "wrong result: it differs from that of " + most + " other variants"
                : "the variants give different results, and none is that of most; state the output, or give auto output and a default value");
    groups.stream()
        .filter(group -> group.size() < most || !isClear)
        .flatMap(List::stream)
        .forEach(lane -> lane.fail(wrong));
    agreeing.keySet().forEach(Output::close);
  }
}
