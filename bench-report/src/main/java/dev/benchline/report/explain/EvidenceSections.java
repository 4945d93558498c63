package dev.benchline.report.explain;

import dev.benchline.compare.explain.Evidence;
import dev.benchline.compare.explain.Exhibit;
import dev.benchline.compare.explain.Explanation;
import dev.benchline.core.Internal;
import dev.benchline.core.Words;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import dev.benchline.report.graph.Gallery;
import dev.benchline.report.pass.DiffSection;
import dev.benchline.report.table.TableBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One explanation's evidence in rank order, and then the exhibits. On a page, each piece links to
 * its own.
 */
@Internal
public final class EvidenceSections {
  /** What the template is given. */
  public record Model(String title, List<Entry> entries) {}

  /** Each link has a label, and the id of an exhibit. */
  public record Entry(Evidence evidence, String share, List<Section.Item> links) {}

  private EvidenceSections() {}

  /**
   * {@code id} is unique on the page. Only a page has the exhibits of more than the leading
   * evidence.
   */
  public static List<Section> of(String id, String subject, Explanation explanation) {
    List<Entry> entries = new ArrayList<>();
    List<Section> exhibits = new ArrayList<>();
    for (Evidence evidence : explanation.evidence()) {
      List<Section.Item> links = new ArrayList<>();
      for (Exhibit exhibit : evidence.exhibits()) {
        String anchor = id + "-" + (entries.size() + 1) + "-" + (links.size() + 1);
        links.add(new Section.Item(exhibit.title(), anchor));
        Section section = section(exhibit);
        exhibits.add(
            new Section.Figure(
                "explain/exhibit.ftlh",
                Map.of("id", anchor, "section", section),
                entries.isEmpty() ? plain(section) : List.of()));
      }
      entries.add(new Entry(evidence, share(evidence), links));
    }
    List<Section> sections = new ArrayList<>();
    if (!entries.isEmpty()) {
      String title = subject + ": the evidence, strongest first";
      Section table =
          new TableBuilder<>(explanation.evidence())
              .text("Kind", Tone.MUTED, evidence -> evidence.kind().toString())
              .number("Share", EvidenceSections::share)
              .text("Finding", Tone.PLAIN, Evidence::text)
              .titled(title)
              .orElseThrow();
      sections.add(
          new Section.Figure("explain/evidence.ftlh", new Model(title, entries), List.of(table)));
    }
    explanation.gaps().forEach(gap -> sections.add(new Section.Paragraph("Not seen: " + gap)));
    sections.addAll(exhibits);
    return sections;
  }

  private static List<Section> plain(Section section) {
    return section instanceof Section.Figure figure ? figure.plain() : List.of(section);
  }

  private static Section section(Exhibit exhibit) {
    if (exhibit instanceof Exhibit.Diff diff) {
      return DiffSection.of(diff.title(), diff.hunks(), diff.cut());
    } else if (exhibit instanceof Exhibit.Drawing drawing) {
      return Gallery.section(drawing.title(), drawing.base(), drawing.head());
    } else if (exhibit instanceof Exhibit.Flame flame) {
      return FlameSection.of(flame);
    } else if (exhibit instanceof Exhibit.HotLines lines) {
      return HotLinesSection.of(lines);
    } else if (exhibit instanceof Exhibit.Roof roof) {
      return RoofSection.of(roof);
    }
    Exhibit.Table table = (Exhibit.Table) exhibit;
    List<Section.Column> columns =
        IntStream.range(0, table.columns().size())
            .mapToObj(
                i ->
                    new Section.Column(
                        table.columns().get(i),
                        i == 0 ? Section.Column.Kind.NAME : Section.Column.Kind.NUMBER))
            .toList();
    return new Section.Table(
        table.title(),
        columns,
        table.rows().stream().map(row -> row.stream().map(Section.Cell::of).toList()).toList());
  }

  private static String share(Evidence evidence) {
    return evidence.share().isPresent() ? Words.percent(evidence.share().getAsDouble()) : "";
  }
}
