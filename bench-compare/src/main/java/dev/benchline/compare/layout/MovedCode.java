package dev.benchline.compare.layout;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.benchline.core.Words;
import dev.benchline.core.code.Instruction;
import dev.benchline.core.code.Loop;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.code.Routine;
import dev.benchline.core.stack.Frame;
import dev.benchline.core.stack.Stacks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Hot code that has the same instructions on both sides, at another address.
 *
 * @param place the {@code FILE:LINE} of its loop on the new side; empty if not known
 * @param share of the slower side's time
 */
record MovedCode(
    String function, boolean isLoop, String place, long before, long after, double share) {
  private static final int LINE_BYTES = 64;
  private static final int MOST_FUNCTIONS = 6;
  private static final double LEAST_SHARE = 0.02;

  /**
   * One side's profile.
   *
   * @param shares of its time
   */
  record Profiled(Stacks shares, Function<Set<String>, MachineCode> code) {
    Stacks in(String symbol) {
      return shares.only(stack -> Stacks.innermost(stack).symbol().equals(symbol));
    }

    /**
     * The loops of a function in which it was sampled; all of them if there are no lines to tell
     * by.
     */
    List<Loop> hotLoops(Routine routine) {
      Stacks own = in(routine.name());
      Map<String, Double> lines = own.by(stack -> Stacks.innermost(stack).place());
      ToDoubleFunction<Loop> weight =
          loop ->
              loop.body().stream()
                  .map(Instruction::source)
                  .distinct()
                  .mapToDouble(line -> lines.getOrDefault(line, 0.0))
                  .sum();
      List<Loop> hot =
          routine.loops().stream()
              .filter(loop -> weight.applyAsDouble(loop) >= 0.5 * own.total())
              .toList();
      return hot.isEmpty() ? routine.loops() : hot;
    }
  }

  /**
   * The likeliest cause comes first: what lies otherwise in its cache lines, and has most of the
   * change.
   */
  static List<MovedCode> between(Profiled base, Profiled head, double ratio) {
    Profiled slower = ratio > 1 ? head : base;
    Set<String> hot =
        slower.shares.by(stack -> Stacks.innermost(stack).symbol()).entrySet().stream()
            .filter(symbol -> !symbol.getKey().isEmpty() && symbol.getValue() >= LEAST_SHARE)
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .limit(MOST_FUNCTIONS)
            .map(Map.Entry::getKey)
            .collect(toSet());
    Map<String, Routine> before = base.code.apply(hot).routines();
    Map<MovedCode, Double> changes = new LinkedHashMap<>();
    head.code
        .apply(hot)
        .routines()
        .forEach(
            (symbol, after) ->
                Optional.ofNullable(before.get(symbol))
                    .flatMap(was -> of(base, was, head, after, slower.in(symbol).total()))
                    .ifPresent(
                        moved ->
                            changes.put(
                                moved,
                                Math.signum(ratio - 1)
                                    * (ratio * head.in(symbol).total()
                                        - base.in(symbol).total()))));
    return changes.keySet().stream()
        .sorted(
            comparing((MovedCode moved) -> (moved.after - moved.before) % LINE_BYTES == 0)
                .thenComparing(moved -> -changes.getOrDefault(moved, 0.0)))
        .toList();
  }

  private static Optional<MovedCode> of(
      Profiled base, Routine before, Profiled head, Routine after, double share) {
    List<Loop> were = base.hotLoops(before);
    List<Loop> are = head.hotLoops(after);
    boolean hasSameLoops =
        !are.isEmpty()
            && Lists.transform(were, loop -> shape(loop.body()))
                .equals(Lists.transform(are, loop -> shape(loop.body())));
    if (!hasSameLoops && !shape(before.instructions()).equals(shape(after.instructions()))) {
      return Optional.empty();
    }
    // Of several loops that may be the hot one, none is named.
    boolean isLoop = hasSameLoops && are.size() == 1;
    String function =
        head.in(after.name())
            .frames()
            .filter(frame -> frame.symbol().equals(after.name()) && !frame.isInlined())
            .map(Frame::function)
            .findFirst()
            .orElse(after.name());
    return Optional.of(
            new MovedCode(
                function,
                isLoop,
                isLoop ? are.get(0).source() : "",
                start(hasSameLoops ? were.get(were.size() - 1).body() : before.instructions()),
                start(hasSameLoops ? are.get(are.size() - 1).body() : after.instructions()),
                share))
        .filter(moved -> moved.before != moved.after);
  }

  /** Operands hold addresses and line numbers, which any edit above them changes. */
  private static List<String> shape(List<Instruction> code) {
    return code.stream().map(Instruction::mnemonic).toList();
  }

  private static long start(List<Instruction> code) {
    return code.get(0).address().orElse(0);
  }

  String sentence() {
    return (isLoop ? "The loop in " : "The hot code of ")
        + function
        + (place.isEmpty() ? "" : ", at " + place + ",")
        + " has the same instructions, and moved by "
        + Words.count(Math.abs(after - before), "byte")
        + (isLoop && (after - before) % LINE_BYTES != 0
            ? ", from byte "
                + before % LINE_BYTES
                + " to byte "
                + after % LINE_BYTES
                + " of a cache line."
            : ".");
  }
}
