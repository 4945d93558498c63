package dev.benchline.compare.explain;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Words;
import dev.benchline.core.code.Routine;
import java.util.List;
import java.util.function.ToLongFunction;

/** The final code of one function in two builds. */
record FunctionChange(MatchedNames names, List<Routine> base, List<Routine> head) {
  /** Something to count in a function. */
  enum Count {
    INSTRUCTIONS("Instructions", routine -> routine.instructions().size()),
    IN_LOOPS("In loops", routine -> routine.inLoops().count()),
    VECTOR_LOOPS(
        "Vector loops",
        routine -> routine.loops().stream().filter(loop -> loop.vectorBits() > 0).count()),
    VECTOR_OPS(
        "Vector ops",
        routine -> routine.instructions().stream().filter(one -> one.vectorBits() > 0).count()),
    REGISTERS("Registers", Routine::registers),
    STACK_ACCESSES("Stack accesses in loops", Routine::stackAccessesInLoops),
    SPILLED_BYTES(
        "Bytes spilled",
        routine -> routine.allocation().map(Routine.Allocation::spilledBytes).orElse(0L));

    final String title;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda with no state.
    private final ToLongFunction<Routine> counter;

    Count(String title, ToLongFunction<Routine> counter) {
      this.title = title;
      this.counter = counter;
    }

    long of(List<Routine> routines) {
      return routines.stream().mapToLong(counter).sum();
    }
  }

  /** Both functions, under this one's name. */
  FunctionChange plus(FunctionChange other) {
    return new FunctionChange(
        names,
        ImmutableList.copyOf(Iterables.concat(base, other.base)),
        ImmutableList.copyOf(Iterables.concat(head, other.head)));
  }

  long gain(Count count) {
    return count.of(head) - count.of(base);
  }

  String change(Count count) {
    return Words.change(count.of(base), count.of(head));
  }

  boolean differs() {
    return !lines(base).equals(lines(head));
  }

  Exhibit diff(String name) {
    TextDiff outline = TextDiff.of(lines(base), lines(head), Routine::outline);
    return Exhibit.Diff.of(
        "The final code of " + name,
        outline.isEmpty() ? TextDiff.of(lines(base), lines(head), line -> line) : outline);
  }

  /** Only the innermost loops, if both sides have any. */
  Exhibit diffOfLoops(String name) {
    return loopLines(base).isEmpty()
            || loopLines(head).isEmpty()
            || loopLines(base).equals(loopLines(head))
        ? diff(name)
        : Exhibit.Diff.of(
            "The inner loops of " + name,
            TextDiff.of(loopLines(base), loopLines(head), Routine::outline));
  }

  private static List<String> lines(List<Routine> routines) {
    return routines.stream().flatMap(routine -> routine.lines().stream()).toList();
  }

  private static List<String> loopLines(List<Routine> routines) {
    return routines.stream().flatMap(routine -> routine.loopLines().stream()).toList();
  }
}
