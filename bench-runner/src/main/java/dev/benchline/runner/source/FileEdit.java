package dev.benchline.runner.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.benchline.core.pair.Delta;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What became of one file. Each hunk is a delta, and so is all that no hunk can say: that it came,
 * went or was renamed, or is no text.
 */
final class FileEdit {
  private final Path from;
  private final Path to;
  private final String name;
  private final FileState before;
  private final FileState after;
  private final Map<Delta, Span> hunks = new LinkedHashMap<>();
  private final Optional<Delta> whole;

  /** The lines of a hunk on each side, from 0. */
  record Span(Range<Integer> before, Range<Integer> after) {}

  FileEdit(Path from, Path to, String name, FileState before, FileState after, List<Span> spans) {
    this.from = from;
    this.to = to;
    this.name = name;
    this.before = before;
    this.after = after;
    List<String> was = before.lines();
    List<String> is = after.lines();
    for (Span span : spans) {
      int first = span.after.lowerEndpoint();
      hunks.put(
          new Delta(
              Delta.Kind.EDIT,
              name,
              span.after.isEmpty() ? Math.max(1, first) : first + 1,
              readable(slice(was, span.before)),
              readable(slice(is, span.after)),
              openers(is, first, Iterables.concat(slice(is, span.after), slice(was, span.before)))),
          span);
    }
    boolean isUncut = !before.isText() || !after.isText();
    this.whole =
        !isUncut && from.equals(to) && before.kind() == after.kind()
            ? Optional.empty()
            : Optional.of(
                new Delta(
                    Delta.Kind.EDIT,
                    name,
                    1,
                    isUncut ? readable(was) : List.of(),
                    isUncut ? readable(is) : List.of(),
                    ""));
  }

  private static List<String> slice(List<String> lines, Range<Integer> range) {
    return lines.subList(range.lowerEndpoint(), range.upperEndpoint());
  }

  private static List<String> readable(List<String> lines) {
    return lines.stream()
        .map(line -> new String(line.getBytes(ISO_8859_1), UTF_8).stripTrailing())
        .toList();
  }

  /**
   * The lines above a hunk that are indented less and less, which in most languages open its
   * blocks.
   */
  private static String openers(List<String> lines, int first, Iterable<String> hunk) {
    int indent =
        Streams.stream(hunk)
            .filter(FileEdit::isStatement)
            .mapToInt(FileEdit::indent)
            .findFirst()
            .orElse(0);
    StringBuilder found = new StringBuilder();
    for (int i = first - 1; i >= 0 && indent > 0; i--) {
      if (isStatement(lines.get(i)) && indent(lines.get(i)) < indent) {
        indent = indent(lines.get(i));
        found.append(lines.get(i));
      }
    }
    return found.toString();
  }

  private static boolean isStatement(String line) {
    return !line.isBlank()
        && "{})#/*".indexOf(line.strip().charAt(0)) < 0
        && !line.strip().matches("\\w+:|where");
  }

  private static int indent(String line) {
    return line.length() - line.stripLeading().length();
  }

  List<Delta> deltas() {
    return Stream.concat(whole.stream(), hunks.keySet().stream()).toList();
  }

  String name() {
    return name;
  }

  /** On the new side, from the top. */
  Path path() {
    return to;
  }

  List<String> newLines() {
    return readable(after.lines());
  }

  boolean isGone() {
    return !after.exists();
  }

  /** What is at each of its paths on the new side, once these deltas are undone. */
  Map<Path, FileState> without(Set<Delta> undone) {
    boolean isBack = whole.filter(undone::contains).isPresent();
    FileState state = isBack ? before : after;
    Map<Path, FileState> states =
        new HashMap<>(Maps.toMap(List.of(from, to), unused -> FileState.ABSENT));
    List<Span> spans = spansOf(undone);
    states.put(
        isBack ? from : to,
        hunks.isEmpty() && spans.isEmpty()
            ? state
            : new FileState(state.kind(), textWithout(spans)));
    return states;
  }

  /** In the order of the text. An edit of this file that is none of its deltas is a part of one. */
  private List<Span> spansOf(Set<Delta> undone) {
    return undone.stream()
        .filter(delta -> delta.kind() == Delta.Kind.EDIT && delta.name().equals(name))
        .filter(delta -> hunks.containsKey(delta) || !whole.equals(Optional.of(delta)))
        .map(
            delta ->
                hunks.getOrDefault(
                    delta,
                    new Span(
                        Range.closedOpen(0, 0),
                        Range.closedOpen(
                            delta.line() - 1, delta.line() - 1 + delta.after().size()))))
        .sorted(Comparator.comparing(span -> span.after.lowerEndpoint()))
        .toList();
  }

  private String textWithout(List<Span> spans) {
    List<String> was = before.lines();
    List<String> is = after.lines();
    StringBuilder text = new StringBuilder();
    int next = 0;
    for (Span span : spans) {
      is.subList(next, span.after.lowerEndpoint()).forEach(text::append);
      slice(was, span.before).forEach(text::append);
      next = span.after.upperEndpoint();
    }
    is.subList(next, is.size()).forEach(text::append);
    return text.toString();
  }
}
