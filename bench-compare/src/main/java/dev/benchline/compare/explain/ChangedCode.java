package dev.benchline.compare.explain;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.benchline.core.Words;
import dev.benchline.core.pair.Delta;
import dev.benchline.core.stack.Frame;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** What the edits between two sides have to do with the code that has the extra time. */
final class ChangedCode {
  private static final double NOTABLE_SHARE = 0.1;
  private static final int MOST_LINES = 12;
  private static final int LONGEST_LINE = 200;

  private final List<Delta> edits;
  private final TimeBreakdown time;
  private final Map<String, Double> extra;
  private final SetMultimap<String, Frame> frames = HashMultimap.create();

  ChangedCode(List<Delta> deltas, TimeBreakdown time) {
    this.edits =
        deltas.stream()
            .filter(delta -> delta.kind() == Delta.Kind.EDIT && !delta.isProse())
            .toList();
    this.time = time;
    this.extra = BlamedCall.extraByFunction(time);
    time.head()
        .nanos()
        .frames()
        .filter(Frame::isOwn)
        .forEach(frame -> frames.put(FunctionNames.plain(frame.function()), frame));
  }

  /**
   * The end of a sentence about the call: where it is made, whether it is new, and what the diff
   * changes on the way to it.
   */
  String clause(BlamedCall blamed, boolean namesTheCall) {
    Optional<BlamedCall.Call> own = blamed.calls().stream().findFirst();
    if (own.filter(this::isNew).isPresent()) {
      return "; that is a new call, in " + own.get().caller() + own.get().at();
    }
    String called =
        own.filter(unused -> namesTheCall)
            .map(call -> ", from " + call.caller() + call.at())
            .orElse("");
    return edits.isEmpty() ? called : called + "; " + relation(blamed);
  }

  private String relation(BlamedCall blamed) {
    Optional<Delta> inIt = editIn(blamed.function());
    if (inIt.isPresent()) {
      return isNew(blamed.function())
          ? "it is a new function"
          : "the diff changes it at " + place(inIt.get());
    }
    for (BlamedCall.Call call : blamed.calls()) {
      if (isNew(call)) {
        return "it is reached by a new call of "
            + call.callee()
            + ", in "
            + call.caller()
            + call.at();
      } else if (editIn(call.caller()).isPresent() && !isNew(call.caller())) {
        return "the diff changes its caller "
            + call.caller()
            + " at "
            + place(editIn(call.caller()).get());
      }
    }
    Map<List<String>, Double> paths = time.head().nanos().by(BlamedCall::ownNames);
    Function<Boolean, Optional<String>> edited =
        isAbove ->
            paths.keySet().stream()
                .filter(names -> names.contains(blamed.function()))
                .flatMap(
                    names ->
                        (isAbove
                                ? names.subList(0, names.indexOf(blamed.function()))
                                : names.subList(names.indexOf(blamed.function()), names.size()))
                            .stream())
                .distinct()
                .filter(name -> editIn(name).isPresent())
                .max(Comparator.comparingDouble(name -> extra.getOrDefault(name, 0.0)));
    return edited
        .apply(true)
        .map(name -> "the diff changes its caller " + name)
        .or(() -> edited.apply(false).map(name -> "the diff changes " + name + ", which it calls"))
        .orElse("no hunk lies in it or in its callers");
  }

  private static String place(Delta edit) {
    return edit.name() + ":" + edit.line();
  }

  /** The base's profile may merely have missed a cheap call, so only the diff can tell. */
  private boolean isNew(BlamedCall.Call call) {
    String callee = SourceSyntax.shortName(call.callee());
    List<Delta> inCaller = edits.stream().filter(edit -> liesIn(edit, call.caller())).toList();
    return inCaller.stream()
            .anyMatch(
                edit ->
                    (call.line() == 0 || edit.covers(call.file(), call.line()))
                        && SourceSyntax.words(edit.after()).contains(callee))
        && inCaller.stream().noneMatch(edit -> SourceSyntax.words(edit.before()).contains(callee))
        && !isNew(call.caller());
  }

  private boolean isNew(String function) {
    String name = SourceSyntax.shortName(function);
    return edits.stream().anyMatch(edit -> liesIn(edit, function) && defines(edit.after(), name))
        && edits.stream().noneMatch(edit -> defines(edit.before(), name))
        && time.base()
            .nanos()
            .frames()
            .noneMatch(frame -> FunctionNames.plain(frame.function()).equals(function));
  }

  private static boolean defines(List<String> lines, String name) {
    return lines.stream()
        .filter(line -> line.contains(name) && !line.endsWith(");"))
        .anyMatch(line -> SourceSyntax.functionAt(line).equals(Optional.of(name)));
  }

  /** The one with most of its time, else the first. */
  private Optional<Delta> editIn(String function) {
    return edits.stream()
        .filter(edit -> liesIn(edit, function))
        .max(
            Comparator.comparingDouble(
                edit ->
                    time.head()
                        .nanos()
                        .sum(
                            stack ->
                                stack.stream()
                                    .anyMatch(frame -> edit.covers(frame.file(), frame.line())))));
  }

  private boolean liesIn(Delta edit, String function) {
    String name = SourceSyntax.shortName(function);
    List<Frame> located = frames.get(function).stream().filter(Frame::hasLine).toList();
    if (located.stream().anyMatch(frame -> edit.covers(frame.file(), frame.line()))) {
      return true;
    } else if (!located.isEmpty()
        && located.stream().noneMatch(frame -> frame.file().equals(edit.name()))) {
      return false;
    }
    boolean isInANamesake = SourceSyntax.functionAround(edit).equals(Optional.of(name));
    if (located.isEmpty()) {
      return isInANamesake || defines(edit.after(), name);
    }
    // A file may have several functions of one name, and the nearest head above a line is its own.
    List<String> lines = time.head().probe().source(edit.name());
    IntUnaryOperator head =
        line ->
            IntStream.range(0, Math.min(line, lines.size()))
                .filter(i -> defines(List.of(lines.get(i)), name))
                .max()
                .orElse(-1);
    return (isInANamesake || defines(edit.after(), name))
        && located.stream()
            .anyMatch(
                frame ->
                    frame.file().equals(edit.name())
                        && head.applyAsInt(frame.line())
                            == head.applyAsInt(
                                edit.line() + (isInANamesake ? 0 : edit.after().size() - 1)));
  }

  /** The new side's changed lines that hold extra time, in themselves or in their calls. */
  Optional<Finding> hotLines() {
    Map<Map.Entry<String, Integer>, Double> nanos = new HashMap<>();
    Map<Map.Entry<String, Integer>, Double> most = new HashMap<>();
    Map<Frame, Boolean> isChanged = new HashMap<>();
    time.head()
        .nanos()
        .weights()
        .forEach(
            (stack, weight) -> {
              Set<Map.Entry<String, Integer>> places = new HashSet<>();
              for (Frame frame : stack) {
                if (isChanged.computeIfAbsent(
                    frame,
                    unused ->
                        edits.stream().anyMatch(edit -> edit.covers(frame.file(), frame.line())))) {
                  places.add(Map.entry(frame.file(), frame.line()));
                  most.merge(
                      Map.entry(frame.file(), frame.line()),
                      extra.getOrDefault(FunctionNames.plain(frame.function()), 0.0),
                      Math::max);
                }
              }
              places.forEach(place -> nanos.merge(place, weight, Double::sum));
            });
    // A line that was only reworded had its time before, so none has more than its function gained.
    nanos.replaceAll((place, own) -> Math.min(own, most.getOrDefault(place, 0.0)));
    List<Exhibit.HotLines.Line> lines =
        nanos.entrySet().stream()
            .filter(line -> line.getValue() >= NOTABLE_SHARE * time.extraNanos())
            .sorted(Map.Entry.<Map.Entry<String, Integer>, Double>comparingByValue().reversed())
            .limit(MOST_LINES)
            .map(line -> line(line.getKey().getKey(), line.getKey().getValue(), line.getValue()))
            .toList();
    return lines.stream()
        .findFirst()
        .map(
            first ->
                new Finding(
                    Finding.Rank.ASIDE,
                    Evidence.Kind.CODE,
                    first.file(),
                    "Of the changed lines, the profile points at "
                        + Words.list(
                            Lists.transform(lines, line -> line.file() + ":" + line.number()))
                        + ".",
                    List.of(
                        new Exhibit.HotLines(
                            "The changed lines that hold extra time, with their calls",
                            List.of(),
                            lines.stream()
                                .sorted(
                                    Comparator.comparing(Exhibit.HotLines.Line::file)
                                        .thenComparing(Exhibit.HotLines.Line::number))
                                .toList()))));
  }

  private Exhibit.HotLines.Line line(String file, int number, double nanos) {
    return new Exhibit.HotLines.Line(
        file,
        number,
        Ascii.truncate(
            SourceLines.text(time.head().probe().source(file), number), LONGEST_LINE, "…"),
        FlameGraphs.rounded(nanos));
  }
}
