package dev.benchline.compare.explain;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Stacks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The deepest of the project's functions that holds most of the extra time, in itself or in what it
 * calls.
 *
 * @param calls those that lead to it with most of that time, its own first
 */
record BlamedCall(String function, double share, List<Call> calls) {
  private static final double STANDARD_ERRORS = 3;
  private static final double MOST = 0.5;

  /** Where a collector's own threads have the rest, this much of the extra time is enough. */
  private static final double LEAST_SHARE = 0.1;

  private static final int LONGEST_CHAIN = 12;

  /** The file and the line are the caller's. The line is 0 if it is not known. */
  record Call(String caller, String callee, String file, int line) {
    String at() {
      return line > 0 ? " at " + file + ":" + line : "";
    }
  }

  /** A function whose own lines have most of it is the deepest there can be. */
  static Optional<BlamedCall> of(TimeBreakdown time, List<HotSpot> spots) {
    Optional<HotSpot> leading = spots.stream().findFirst().filter(spot -> spot.share() >= MOST);
    if (leading.isPresent() && leading.get().framesIn(time.head()).anyMatch(Frame::isOwn)) {
      return leading.map(
          spot -> new BlamedCall(spot.function(), spot.share(), callsTo(spot.function(), time)));
    }
    if (leading.filter(spot -> spot.function().equals(Frame.WAITING.function())).isPresent()) {
      return Optional.empty();
    }
    Map<String, Double> extra = extraByFunction(time);
    double inOwnCode =
        time.extraBy(stack -> !ownNames(stack).isEmpty(), stack -> "").getOrDefault("", 0.0);
    double least = Math.max(MOST * inOwnCode, LEAST_SHARE * time.extraNanos());
    return Maps.filterValues(extra, nanos -> nanos >= least).keySet().stream()
        .filter(
            function ->
                extra.getOrDefault(function, 0.0)
                    > STANDARD_ERRORS * time.error(stack -> ownNames(stack).contains(function)))
        .map(function -> Map.entry(function, meanDepth(function, time)))
        // That all the time is below the benchmark's own function says nothing.
        .filter(depth -> depth.getValue() > 0)
        .max(Map.Entry.<String, Double>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .map(
            function ->
                new BlamedCall(
                    function,
                    Math.min(1, extra.getOrDefault(function, 0.0) / time.extraNanos()),
                    callsTo(function, time)));
  }

  /** The outermost first. A recursive function counts where it is first called. */
  static List<String> ownNames(List<Frame> stack) {
    return stack.stream()
        .filter(Frame::isOwn)
        .map(frame -> FunctionNames.plain(frame.function()))
        .distinct()
        .toList();
  }

  /**
   * With all that each calls. One that only the new side has is offset by those that only the base
   * has under its caller, as after a rename.
   */
  static Map<String, Double> extraByFunction(TimeBreakdown time) {
    Map<String, Double> before = inclusive(time.base().nanos());
    Map<String, Double> after = inclusive(time.head().nanos());
    Function<Predicate<String>, Function<List<Frame>, String>> lastCommonCaller =
        isOneSided ->
            stack -> {
              List<String> names = ownNames(stack);
              int first = Iterables.indexOf(names, isOneSided::test);
              return first <= 0 ? "" : names.get(first - 1);
            };
    Map<String, Double> goneBelow =
        time.base().nanos().by(lastCommonCaller.apply(name -> !after.containsKey(name)));
    Function<List<Frame>, String> caller =
        lastCommonCaller.apply(name -> !before.containsKey(name));
    Map<String, Double> comeBelow = time.head().nanos().by(caller);
    Map<String, Double> extra = new HashMap<>();
    time.head()
        .nanos()
        .weights()
        .forEach(
            (stack, nanos) -> {
              String above = caller.apply(stack);
              double taken =
                  above.isEmpty()
                      ? 0
                      : Math.min(
                          1,
                          goneBelow.getOrDefault(above, 0.0)
                              / comeBelow.getOrDefault(above, nanos));
              ownNames(stack)
                  .forEach(
                      name ->
                          extra.merge(
                              name,
                              before.containsKey(name) ? nanos : nanos * (1 - taken),
                              Double::sum));
            });
    before.forEach((name, nanos) -> extra.merge(name, -nanos, Double::sum));
    return extra;
  }

  private static Map<String, Double> inclusive(Stacks nanos) {
    Map<String, Double> sums = new HashMap<>();
    nanos
        .weights()
        .forEach(
            (stack, weight) ->
                ownNames(stack).forEach(name -> sums.merge(name, weight, Double::sum)));
    return sums;
  }

  private static double meanDepth(String function, TimeBreakdown time) {
    Map<Integer, Double> depths =
        new HashMap<>(time.head().nanos().by(stack -> ownNames(stack).indexOf(function)));
    depths.remove(-1);
    return depths.entrySet().stream().mapToDouble(depth -> depth.getKey() * depth.getValue()).sum()
        / depths.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  private static List<Call> callsTo(String function, TimeBreakdown time) {
    List<Call> calls = new ArrayList<>();
    List<String> chain = new ArrayList<>(List.of(function));
    while (calls.size() < LONGEST_CHAIN) {
      String callee = chain.get(chain.size() - 1);
      Predicate<List<Frame>> isOnChain = stack -> ownNames(stack).containsAll(chain);
      Function<List<Frame>, String> callerName =
          stack ->
              callerOf(callee, stack)
                  .map(frame -> FunctionNames.plain(frame.function()))
                  .orElse("");
      Optional<String> caller =
          withMost(time.extraBy(isOnChain, callerName))
              .filter(name -> !name.isEmpty() && !chain.contains(name));
      if (caller.isEmpty()) {
        break;
      }
      Optional<Frame> site =
          withMost(
              time.head()
                  .nanos()
                  .only(isOnChain.and(stack -> callerName.apply(stack).equals(caller.get())))
                  .by(stack -> callerOf(callee, stack).orElseThrow()));
      calls.add(
          new Call(
              caller.get(),
              callee,
              site.map(Frame::file).orElse(""),
              site.filter(Frame::hasLine).map(Frame::line).orElse(0)));
      chain.add(caller.get());
    }
    return calls;
  }

  private static Optional<Frame> callerOf(String function, List<Frame> stack) {
    return Streams.findLast(
        stack.stream()
            .filter(Frame::isOwn)
            .takeWhile(frame -> !FunctionNames.plain(frame.function()).equals(function)));
  }

  private static <K> Optional<K> withMost(Map<K, Double> nanos) {
    double all = nanos.values().stream().mapToDouble(one -> Math.max(0, one)).sum();
    return Maps.filterValues(nanos, one -> one > MOST * all).keySet().stream().findAny();
  }
}
