package dev.benchline.compare.explain;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import dev.benchline.compare.explain.FunctionChange.Count;
import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Words;
import dev.benchline.core.code.Routine;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the final code shows as a whole: copies, growth, and plain difference. */
final class CodeFindings {
  private static final Pattern COPIES =
      Pattern.compile("_*mem(cpy|move).*|lmad_copy.*|map_transpose.*");
  private static final int MAX_ROWS = 20;

  private CodeFindings() {}

  /**
   * Inlining also adds and removes such calls, so one counts only if something else {@code
   * suggests} a copy.
   */
  static List<Finding> ofCopies(CodeChanges code, TimeShares times, boolean suggests) {
    List<String> before =
        code.run().stream().flatMap(function -> copies(function.base()).stream()).toList();
    List<String> after =
        code.run().stream().flatMap(function -> copies(function.head()).stream()).toList();
    if (!suggests || after.size() <= before.size()) {
      return List.of();
    }
    FunctionChange most =
        Collections.max(
            code.run(),
            comparingInt(
                function -> copies(function.head()).size() - copies(function.base()).size()));
    String name = code.nameOf(most);
    String text =
        "It makes an extra copy: "
            + name
            + " calls "
            + Words.list(new TreeSet<>(copies(most.head())))
            + " in "
            + Words.count(copies(most.head()).size(), "place")
            + " where it did in "
            + copies(most.base()).size()
            + ".";
    return List.of(
        new Finding(
                Finding.Rank.EXTRA_COPY,
                Evidence.Kind.MEMORY,
                "copy",
                text,
                List.of(most.diff(name)))
            .withShare(times.shareOf(most.names())));
  }

  /** The calls that one copying function makes of another do not count. */
  private static List<String> copies(List<Routine> routines) {
    return routines.stream()
        .filter(routine -> !COPIES.matcher(routine.name()).matches())
        .flatMap(routine -> routine.instructions().stream())
        .flatMap(one -> one.callee().stream())
        .filter(callee -> COPIES.matcher(callee).matches())
        .map(MatchedNames::stem)
        .toList();
  }

  static List<Finding> ofDifference(CodeChanges code, TimeShares times) {
    if (code.isSame()) {
      return List.of();
    } else if (!code.isMachineCode()) {
      TextDiff diff = code.text();
      return List.of(
          new Finding(
              Finding.Rank.DIFFERENT_CODE,
              Evidence.Kind.CODE,
              "generated code",
              "The generated code differs: "
                  + Words.count(diff.added(), "line")
                  + " added, "
                  + diff.removed()
                  + " removed.",
              List.of(Exhibit.Diff.of("The generated code", diff))));
    }
    List<FunctionChange> changed =
        code.run().stream()
            .filter(FunctionChange::differs)
            .sorted(
                comparingDouble(
                        (FunctionChange function) -> times.shareOf(function.names()).orElse(0))
                    .thenComparing(function -> Count.IN_LOOPS.of(function.head()) > 0)
                    .thenComparingLong(function -> Math.abs(function.gain(Count.IN_LOOPS)))
                    .reversed())
            .toList();
    FunctionChange first = changed.get(0);
    String name = code.nameOf(first);
    String others =
        changed.size() == 1
            ? ""
            : ", and that of " + Words.count(changed.size() - 1L, "more function");
    String text =
        "The final code of "
            + name
            + " differs (instructions: "
            + first.change(Count.INSTRUCTIONS)
            + "; in inner loops: "
            + first.change(Count.IN_LOOPS)
            + "; registers: "
            + first.change(Count.REGISTERS)
            + ")"
            + others
            + ".";
    return List.of(
        new Finding(
                Finding.Rank.DIFFERENT_CODE,
                Evidence.Kind.CODE,
                name,
                text,
                List.of(table(code, changed), first.diff(name)))
            .withShare(times.shareOf(first.names())));
  }

  /** For a regression in size. */
  static List<Finding> ofGrowth(CodeChanges code) {
    List<FunctionChange> grown =
        code.all().stream()
            .filter(function -> function.gain(Count.INSTRUCTIONS) > 0)
            .sorted(comparingLong(function -> -function.gain(Count.INSTRUCTIONS)))
            .toList();
    if (grown.isEmpty()) {
      return List.of();
    }
    String name = code.nameOf(grown.get(0));
    return List.of(
        new Finding(
            Finding.Rank.PART_OF_FIGURE,
            Evidence.Kind.SIZE,
            name,
            name + " grew most (instructions: " + grown.get(0).change(Count.INSTRUCTIONS) + ").",
            List.of(table(code, grown))));
  }

  private static Exhibit table(CodeChanges code, List<FunctionChange> functions) {
    List<Count> counts =
        Stream.of(Count.values())
            .filter(
                count ->
                    count != Count.SPILLED_BYTES
                        || functions.stream().anyMatch(function -> function.gain(count) != 0))
            .toList();
    List<List<String>> rows =
        functions.stream()
            .limit(MAX_ROWS)
            .map(
                function ->
                    Stream.concat(
                            Stream.of(code.nameOf(function)), counts.stream().map(function::change))
                        .toList())
            .toList();
    return new Exhibit.Table(
        "The functions that differ",
        Stream.concat(Stream.of("Function"), counts.stream().map(count -> count.title)).toList(),
        rows);
  }
}
