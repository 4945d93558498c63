package dev.benchline.report.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Aligned text. It leaves out the warnings, which a command prints on standard error. */
public final class TextReporter implements Reporter {
  /** One long name should not push every other row's figures off the screen. */
  private static final int MAX_PADDED_WIDTH = 64;

  private final boolean colour;

  @Inject
  public TextReporter() {
    this(false);
  }

  private TextReporter(boolean colour) {
    this.colour = colour;
  }

  /** A reporter that also writes a terminal's colour codes. */
  public TextReporter inColour() {
    return new TextReporter(true);
  }

  @Override
  public void write(Report report, OutputStream out) throws IOException {
    StringBuilder text = new StringBuilder(Terminal.oneLine(report.title())).append('\n');
    for (Section section : report.plainSections()) {
      text.append('\n');
      lines(section).forEach(line -> text.append(line.stripTrailing()).append('\n'));
    }
    out.write(text.toString().getBytes(UTF_8));
  }

  private List<String> lines(Section section) {
    if (section instanceof Section.Lead lead) {
      return List.of(toned(Terminal.oneLine(lead.text()), lead.tone()));
    } else if (section instanceof Section.Paragraph paragraph) {
      return List.of(toned(Terminal.oneLine(paragraph.text()), Tone.MUTED));
    } else if (section instanceof Section.Facts facts) {
      return aligned(
          facts.items().stream()
              .map(
                  item ->
                      List.of(
                          Section.Cell.of(item.label(), Tone.MUTED), Section.Cell.of(item.text())))
              .toList(),
          column -> false);
    } else if (section instanceof Section.Links links) {
      return lines(new Section.Facts(links.items()));
    } else if (section instanceof Section.Listing listing) {
      return listing(listing);
    } else if (section instanceof Section.Table table) {
      return table(table.withoutPictures());
    }
    return List.of();
  }

  private static List<String> listing(Section.Listing listing) {
    List<String> lines = new ArrayList<>(List.of(listing.title()));
    for (Section.Item item : listing.items()) {
      lines.add("  " + Terminal.oneLine(item.label()));
      Terminal.lines(item.text()).lines().forEach(line -> lines.add("    " + line));
    }
    return lines;
  }

  private List<String> table(Section.Table table) {
    List<List<Section.Cell>> rows = new ArrayList<>();
    rows.add(
        table.columns().stream()
            .map(column -> Section.Cell.of(column.title(), Tone.MUTED))
            .toList());
    rows.addAll(table.rows());
    List<String> lines = new ArrayList<>(List.of(Terminal.oneLine(table.title())));
    lines.addAll(
        aligned(rows, column -> table.columns().get(column).kind() == Section.Column.Kind.NUMBER));
    return lines;
  }

  private List<String> aligned(List<List<Section.Cell>> rows, IntPredicate toTheRight) {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<Section.Cell> row : rows) {
      Arrays.setAll(
          widths,
          i -> Math.max(widths[i], Math.min(MAX_PADDED_WIDTH, Terminal.width(row.get(i).text()))));
    }
    List<String> lines = new ArrayList<>();
    for (List<Section.Cell> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        String text = Terminal.oneLine(row.get(i).text());
        String padding = " ".repeat(Math.max(0, widths[i] - Terminal.width(text)));
        String shown = toned(text, row.get(i).tone());
        line.append("  ").append(toTheRight.test(i) ? padding + shown : shown + padding);
      }
      lines.add(line.toString());
    }
    return lines;
  }

  private String toned(String text, Tone tone) {
    return colour ? Terminal.coloured(text, tone) : text;
  }
}
