package dev.benchline.compare.pass;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.DeltaType;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multisets;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.benchline.core.Internal;
import dev.benchline.core.pass.IrSyntax;
import dev.benchline.core.pass.IrText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Two texts, line beside line. */
public record TextDiff(List<Row> rows) {
  /**
   * The time to compare grows with the square of what differs, so past this many lines a text
   * counts as replaced.
   */
  private static final int MAX_DIFFERENT_LINES = 20_000;

  /**
   * A line of each text, or of one alone. Two lines that are the same may still differ in their
   * names.
   */
  public record Row(
      @JsonSetter(nulls = Nulls.SET) @Nullable String base,
      @JsonProperty("new") @JsonSetter(nulls = Nulls.SET) @Nullable String head,
      boolean same) {}

  /** Two lines are the same if {@code key} makes them so. */
  public static TextDiff of(List<String> base, List<String> head, UnaryOperator<String> key) {
    return align(base, head, Lists.transform(base, key::apply), Lists.transform(head, key::apply));
  }

  /**
   * Compares two texts of IR, less their debug information.
   *
   * @param lines what {@link IrText#load} gave
   * @param exact true to compare them as they were printed
   */
  public static TextDiff of(
      IrText base, IrText head, Map<IrText, List<String>> lines, boolean exact) {
    if (exact) {
      return of(requireNonNull(lines.get(base)), requireNonNull(lines.get(head)), String::strip);
    }
    List<String> before = base.syntax().significant(requireNonNull(lines.get(base)));
    List<String> after = head.syntax().significant(requireNonNull(lines.get(head)));
    // One new value renumbers all that follow, so names are compared only if nothing else differs.
    TextDiff nameless =
        align(before, after, nameless(before, base.syntax()), nameless(after, head.syntax()));
    return nameless.isEmpty() && base.digest() != head.digest()
        ? align(before, after, base.syntax().numbered(before), head.syntax().numbered(after))
        : new TextDiff(Renaming.checked(nameless.rows, base.syntax(), head.syntax()));
  }

  private static List<String> nameless(List<String> lines, IrSyntax syntax) {
    return lines.stream().map(line -> syntax.renamed(line.strip(), name -> "%")).toList();
  }

  private static TextDiff align(
      List<String> base, List<String> head, List<String> baseKeys, List<String> headKeys) {
    List<Row> rows = new ArrayList<>();
    int left = 0;
    int right = 0;
    for (Change change : changes(List.copyOf(baseKeys), List.copyOf(headKeys))) {
      while (left < change.startOriginal) {
        rows.add(new Row(base.get(left++), head.get(right++), true));
      }
      while (left < change.endOriginal || right < change.endRevised) {
        rows.add(
            new Row(
                left < change.endOriginal ? base.get(left++) : null,
                right < change.endRevised ? head.get(right++) : null,
                false));
      }
    }
    while (left < base.size()) {
      rows.add(new Row(base.get(left++), head.get(right++), true));
    }
    return new TextDiff(rows);
  }

  /** In order, with those that touch joined. */
  private static List<Change> changes(List<String> base, List<String> head) {
    int inBoth =
        Multisets.intersection(HashMultiset.create(base), HashMultiset.create(head)).size();
    if (base.size() + head.size() - 2 * inBoth > MAX_DIFFERENT_LINES) {
      return List.of(new Change(DeltaType.CHANGE, 0, base.size(), 0, head.size()));
    }
    List<Change> joined = new ArrayList<>();
    for (Change change : new MyersDiffWithLinearSpace<String>().computeDiff(base, head, null)) {
      Change first =
          !joined.isEmpty() && joined.get(joined.size() - 1).endOriginal == change.startOriginal
              ? joined.remove(joined.size() - 1)
              : change;
      joined.add(
          new Change(
              DeltaType.CHANGE,
              first.startOriginal,
              change.endOriginal,
              first.startRevised,
              change.endRevised));
    }
    return joined;
  }

  public boolean isEmpty() {
    return rows.stream().allMatch(Row::same);
  }

  public long added() {
    return rows.stream().filter(row -> !row.same && row.head != null).count();
  }

  public long removed() {
    return rows.stream().filter(row -> !row.same && row.base != null).count();
  }

  /** The runs of rows that differ, each with up to {@code context} rows around it. */
  public List<List<Row>> hunks(int context) {
    RangeSet<Integer> shown = TreeRangeSet.create();
    IntStream.range(0, rows.size())
        .filter(i -> !rows.get(i).same)
        .forEach(
            i ->
                shown.add(
                    Range.closedOpen(
                        Math.max(0, i - context), Math.min(rows.size(), i + context + 1))));
    return shown.asRanges().stream()
        .map(range -> rows.subList(range.lowerEndpoint(), range.upperEndpoint()))
        .toList();
  }

  /** Some hunks; {@code cut} is true if there were more rows. */
  @Internal
  public record Excerpt(List<List<Row>> hunks, boolean cut) {}

  @Internal
  public Excerpt excerpt(int maxRows) {
    List<List<Row>> kept = new ArrayList<>();
    int room = maxRows;
    for (List<Row> hunk : hunks(3)) {
      if (room > 0) {
        kept.add(hunk.subList(0, Math.min(room, hunk.size())));
      }
      room -= hunk.size();
    }
    return new Excerpt(kept, room < 0);
  }

  /**
   * With {@code -} before the base's lines and {@code +} before the new side's, cut to about {@code
   * maxLines}.
   */
  public String unified(int maxLines) {
    return unified(hunks(2), maxLines);
  }

  @Internal
  public static String unified(List<List<Row>> hunks, int maxLines) {
    List<String> lines = new ArrayList<>();
    for (List<Row> hunk : hunks) {
      lines.addAll(lines.isEmpty() ? List.of() : List.of("  …"));
      List<String> added = new ArrayList<>();
      for (Row row : hunk) {
        if (row.same) {
          lines.addAll(added);
          added.clear();
        } else if (row.head != null) {
          added.add("+ " + row.head);
        }
        if (row.base != null) {
          lines.add((row.same ? "  " : "- ") + row.base);
        }
      }
      lines.addAll(added);
    }
    return String.join("\n", Iterables.limit(lines, maxLines))
        + (lines.size() > maxLines ? "\n  … and " + (lines.size() - maxLines) + " more lines" : "");
  }
}
