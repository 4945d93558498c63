package dev.benchline.report.comment;

import static java.util.stream.Collectors.joining;

import dev.benchline.core.Internal;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.markdown.Markdown;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A table for the comment's template. All its text is markdown. */
@Internal
public record CommentTable(String title, String header, List<String> rows, int total) {
  private static final int MAX_CELL_LENGTH = 300;

  /** Takes the first {@code top} rows, and the columns in which those have something. */
  static CommentTable of(Section.Table table, int top, Links links, Markdown markdown) {
    List<List<Section.Cell>> shown = table.rows().stream().limit(top).toList();
    int[] used =
        IntStream.range(0, table.columns().size())
            .filter(i -> shown.stream().anyMatch(row -> !row.get(i).text().isEmpty()))
            .toArray();
    List<Section.Column> columns = table.columns();
    String header =
        line(used, i -> markdown.text(clipped(columns.get(i).title())))
            + "\n"
            + line(used, i -> columns.get(i).kind() == Section.Column.Kind.NUMBER ? "--:" : "---");
    List<String> rows =
        shown.stream()
            .map(row -> line(used, i -> cell(row.get(i), columns.get(i), links, markdown)))
            .toList();
    return new CommentTable(
        markdown.text(clipped(table.title())), header, rows, table.rows().size());
  }

  CommentTable first(int count) {
    return new CommentTable(title, header, rows.subList(0, Math.min(count, rows.size())), total);
  }

  /** A forge shows no colour, except in emoji. */
  static String mark(Tone tone) {
    return switch (tone) {
      case BAD -> "🔴";
      case DOUBTFUL -> "🟡";
      case GOOD -> "🟢";
      case PLAIN, MUTED -> "⚪";
    };
  }

  static String clipped(String text) {
    return clipped(text, MAX_CELL_LENGTH);
  }

  static String clipped(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length)) + "…";
  }

  private static String cell(
      Section.Cell cell, Section.Column column, Links links, Markdown markdown) {
    String text =
        markdown.linkedCell(
            Section.Cell.of(clipped(cell.text()), cell.tone()),
            column,
            cell.address(links.series()));
    return cell.tone() == Tone.PLAIN || cell.tone() == Tone.MUTED
        ? text
        : mark(cell.tone()) + " " + text;
  }

  private static String line(int[] columns, IntFunction<String> cell) {
    return Arrays.stream(columns).mapToObj(cell).collect(joining(" | ", "| ", " |"));
  }
}
