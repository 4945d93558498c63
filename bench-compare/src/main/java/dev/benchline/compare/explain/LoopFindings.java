package dev.benchline.compare.explain;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toSet;

import dev.benchline.compare.explain.FunctionChange.Count;
import dev.benchline.core.Words;
import dev.benchline.core.code.Instruction;
import dev.benchline.core.code.Loop;
import dev.benchline.core.code.Routine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What the innermost loops of the final code show: lost vectors, spills, and new calls or slow
 * instructions.
 */
record LoopFindings(CodeChanges code, SideDifferences origin, TimeShares times) {
  /**
   * A loop that is unrolled has more of everything, so a count must also rise by this factor for
   * each instruction.
   */
  private static final double DENSER = 1.3;

  List<Finding> all() {
    return Stream.of(
            lostVectors().or(this::narrowerVectors), spills(), newCalls(), slowInstructions())
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Finding> lostVectors() {
    Map<String, String> moved = origin.movedLines();
    Set<String> stillVectors =
        code.run().stream()
            .flatMap(function -> loops(function.head()))
            .flatMap(LoopFindings::vectorLines)
            .collect(toSet());
    Function<FunctionChange, List<String>> lostLines =
        function ->
            loops(function.base())
                .filter(
                    loop ->
                        vectorLines(loop).anyMatch(moved::containsKey)
                            && vectorLines(loop).map(moved::get).noneMatch(stillVectors::contains))
                .map(loop -> moved.getOrDefault(loop.source(), loop.source()))
                .distinct()
                .sorted(MatchedNames.BY_NUMBER)
                .toList();
    return worst(
            function -> -function.gain(Count.VECTOR_OPS),
            function ->
                hasLostVectors(
                    function,
                    loops(function.base())
                        .flatMap(LoopFindings::vectorLines)
                        .anyMatch(moved::containsKey),
                    !lostLines.apply(function).isEmpty()))
        .map(
            function -> {
              List<String> lines = lostLines.apply(function);
              String what =
                  lines.size() == 1
                      ? "The loop at " + lines.get(0) + " in %s is"
                      : lines.size() > 1
                          ? "The loops at " + Words.list(lines) + " in %s are"
                          : Count.VECTOR_LOOPS.of(function.head()) == 0 ? "%s is" : "Part of %s is";
              return finding(
                  Finding.Rank.LOST_VECTORS,
                  function,
                  what.replace("%s", code.nameOf(function))
                      + " no longer vectorised (vector instructions: "
                      + function.change(Count.VECTOR_OPS)
                      + ").");
            });
  }

  /**
   * The lines of source tell a loop that is no longer vectorised from one that is less unrolled.
   */
  private static boolean hasLostVectors(
      FunctionChange function, boolean knowsLines, boolean lostLines) {
    if (knowsLines) {
      return lostLines && function.gain(Count.VECTOR_LOOPS) < 0;
    }
    return !function.head().isEmpty()
        && (function.gain(Count.VECTOR_LOOPS) < 0 || Count.VECTOR_OPS.of(function.head()) == 0);
  }

  private Optional<Finding> narrowerVectors() {
    return worst(
            function ->
                widest(function.head()) == 0
                    ? 0
                    : widest(function.base()) - widest(function.head()),
            function -> true)
        .map(
            function ->
                finding(
                    Finding.Rank.LOST_VECTORS,
                    function,
                    code.nameOf(function)
                        + " is vectorised with "
                        + widest(function.head())
                        + " bits where it was with "
                        + widest(function.base())
                        + "."));
  }

  private Optional<Finding> spills() {
    return worst(function -> function.gain(Count.SPILLED_BYTES), function -> true)
        .map(
            function ->
                finding(
                    Finding.Rank.SPILLS,
                    function,
                    code.nameOf(function)
                        + " spills registers (bytes spilled: "
                        + function.change(Count.SPILLED_BYTES)
                        + "; registers: "
                        + function.change(Count.REGISTERS)
                        + ")."))
        .or(
            () ->
                worst(
                        function -> function.gain(Count.STACK_ACCESSES),
                        function ->
                            function.gain(Count.STACK_ACCESSES) > 1
                                && isDenser(function, Count.STACK_ACCESSES::of))
                    .map(
                        function ->
                            finding(
                                Finding.Rank.SPILLS,
                                function,
                                "The inner loops of "
                                    + code.nameOf(function)
                                    + " go to the stack "
                                    + Count.STACK_ACCESSES.of(function.head())
                                    + " times where they went "
                                    + Count.STACK_ACCESSES.of(function.base())
                                    + ", as when registers spill (registers used: "
                                    + function.change(Count.REGISTERS)
                                    + ").")));
  }

  private Optional<Finding> newCalls() {
    Set<String> before =
        code.run().stream().flatMap(function -> callees(function.base())).collect(toSet());
    Function<FunctionChange, List<String>> added =
        function ->
            callees(function.head())
                .filter(
                    callee ->
                        !before.contains(callee)
                            && !callee.startsWith("_DYNAMIC")
                            && !callee.equals(code.nameOf(function)))
                .toList();
    return worst(function -> added.apply(function).size(), function -> true)
        .map(
            function ->
                finding(
                    Finding.Rank.COSTLY_LOOP,
                    function,
                    "An inner loop of "
                        + code.nameOf(function)
                        + " now calls "
                        + Words.list(added.apply(function))
                        + "."));
  }

  private Optional<Finding> slowInstructions() {
    return worst(
            function -> slow(function.head()).size() - slow(function.base()).size(),
            function -> isDenser(function, routines -> slow(routines).size()))
        .map(
            function ->
                finding(
                    Finding.Rank.COSTLY_LOOP,
                    function,
                    "The inner loops of "
                        + code.nameOf(function)
                        + " have "
                        + Words.count(slow(function.head()).size(), "slow instruction")
                        + " ("
                        + Words.list(new TreeSet<>(slow(function.head())))
                        + ") where they had "
                        + slow(function.base()).size()
                        + "."));
  }

  /**
   * The function in which most time was gained, or else in which the measure rose most. A rise that
   * the other functions make up for is only code that moved, as by inlining.
   */
  private Optional<FunctionChange> worst(
      ToLongFunction<FunctionChange> rise, Predicate<FunctionChange> wanted) {
    long total = code.run().stream().mapToLong(rise).sum();
    return code.run().stream()
        .filter(
            function ->
                rise.applyAsLong(function) > 0
                    && 2 * total >= rise.applyAsLong(function)
                    && wanted.test(function))
        .max(
            comparingDouble((FunctionChange function) -> times.shareOf(function.names()).orElse(0))
                .thenComparingLong(rise));
  }

  private Finding finding(Finding.Rank rank, FunctionChange function, String text) {
    String name = code.nameOf(function);
    return new Finding(rank, Evidence.Kind.CODE, name, text, List.of(function.diffOfLoops(name)))
        .withShare(times.shareOf(function.names()));
  }

  private static boolean isDenser(FunctionChange function, ToLongFunction<List<Routine>> count) {
    return (double) (count.applyAsLong(function.head()) * Count.IN_LOOPS.of(function.base()))
        >= DENSER
            * (double) (count.applyAsLong(function.base()) * Count.IN_LOOPS.of(function.head()));
  }

  private static Stream<Loop> loops(List<Routine> routines) {
    return routines.stream().flatMap(routine -> routine.loops().stream());
  }

  private static Stream<String> vectorLines(Loop loop) {
    return loop.body().stream().filter(one -> one.vectorBits() > 0).map(Instruction::source);
  }

  private static int widest(List<Routine> routines) {
    return loops(routines).mapToInt(Loop::vectorBits).max().orElse(0);
  }

  private Stream<String> callees(List<Routine> routines) {
    return routines.stream()
        .flatMap(Routine::inLoops)
        .flatMap(one -> one.callee().stream())
        .map(code::readable)
        .map(MatchedNames::stem)
        .distinct();
  }

  private static List<String> slow(List<Routine> routines) {
    return routines.stream()
        .flatMap(Routine::inLoops)
        .filter(Instruction::isSlow)
        .map(Instruction::mnemonic)
        .toList();
  }
}
