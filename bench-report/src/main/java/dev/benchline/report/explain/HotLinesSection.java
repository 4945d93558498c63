package dev.benchline.report.explain;

import static java.util.Comparator.comparingDouble;

import com.google.common.base.Strings;
import dev.benchline.compare.explain.Exhibit;
import dev.benchline.core.Internal;
import dev.benchline.report.Quantities;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.table.TableBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The source of both sides with the time of each line. Outside a page, only the lines that take
 * most.
 */
@Internal
public final class HotLinesSection {
  private static final int LEADING_LINES = 3;

  /** What the template is given. */
  public record Model(String title, List<Listing> sides) {}

  /** One side. */
  public record Listing(String side, List<Row> rows) {}

  /**
   * {@code heat} is a percentage of the hottest line of either side. A row that {@code resumes}
   * does not follow the one above it.
   */
  public record Row(Exhibit.HotLines.Line line, String time, long heat, boolean resumes) {}

  private HotLinesSection() {}

  static Section of(Exhibit.HotLines lines) {
    double hottest =
        Stream.concat(lines.base().stream(), lines.head().stream())
            .mapToDouble(Exhibit.HotLines.Line::nanos)
            .reduce(Double.MIN_NORMAL, Math::max);
    List<Listing> sides =
        List.of(listing("Base", lines.base(), hottest), listing("New", lines.head(), hottest));
    List<Map.Entry<String, Row>> leading =
        sides.stream()
            .flatMap(
                side ->
                    side.rows.stream()
                        .filter(row -> row.line.nanos() > 0)
                        .sorted(comparingDouble(row -> -row.line.nanos()))
                        .limit(LEADING_LINES)
                        .map(row -> Map.entry(side.side, row)))
            .toList();
    Optional<Section> plain =
        new TableBuilder<>(leading)
            .text("Side", Tone.MUTED, Map.Entry::getKey)
            .name("Line", one -> one.getValue().line.file() + ":" + one.getValue().line.number())
            .number("Time", one -> one.getValue().time)
            .text("Waits for", Tone.MUTED, one -> Strings.nullToEmpty(one.getValue().line.stall()))
            .name("Source", one -> one.getValue().line.text().strip())
            .titled(lines.title());
    return new Section.Figure(
        "explain/lines.ftlh", new Model(lines.title(), sides), plain.stream().toList());
  }

  private static Listing listing(String side, List<Exhibit.HotLines.Line> lines, double hottest) {
    return new Listing(
        side,
        IntStream.range(0, lines.size())
            .mapToObj(
                i -> {
                  Exhibit.HotLines.Line line = lines.get(i);
                  boolean follows =
                      i > 0
                          && lines.get(i - 1).file().equals(line.file())
                          && lines.get(i - 1).number() + 1 == line.number();
                  return new Row(
                      line,
                      line.nanos() > 0 ? Quantities.time(line.nanos()) : "",
                      Math.round(100 * line.nanos() / hottest),
                      !follows);
                })
            .toList());
  }
}
