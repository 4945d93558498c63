package dev.benchline.runner.probe;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Stacks;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Repairs stacks that end too early. perf sometimes fails to unwind from a library into a program,
 * as it does for some processes of one that LLD linked.
 */
final class TruncatedStacks {
  private static final double LEAST_SAMPLES = 10;

  private TruncatedStacks() {}

  /**
   * Shares each stack that lacks its callers among the callers that its outermost function has in
   * whole stacks.
   */
  static Stacks completed(Stacks samples) {
    Predicate<List<Frame>> isWhole = stack -> stack.stream().anyMatch(Frame::isOwn);
    Stacks whole = samples.only(isWhole);
    Map<Frame, Map<List<Frame>, Double>> callersOf = new HashMap<>();
    Map<List<Frame>, Double> completed = new LinkedHashMap<>(whole.weights());
    samples
        .only(isWhole.negate())
        .weights()
        .forEach(
            (cut, count) -> {
              Map<List<Frame>, Double> callers =
                  callersOf.computeIfAbsent(
                      cut.get(0),
                      top ->
                          whole
                              .only(stack -> !top.equals(Frame.KERNEL) && stack.contains(top))
                              .by(stack -> stack.subList(0, stack.indexOf(top))));
              double seen = callers.values().stream().mapToDouble(Double::doubleValue).sum();
              (seen < LEAST_SAMPLES
                      ? Map.of(List.<Frame>of(), 1.0)
                      : Maps.transformValues(callers, own -> own / seen))
                  .forEach(
                      (above, share) ->
                          completed.merge(
                              ImmutableList.copyOf(Iterables.concat(above, cut)),
                              count * share,
                              Double::sum));
            });
    return new Stacks(completed);
  }
}
