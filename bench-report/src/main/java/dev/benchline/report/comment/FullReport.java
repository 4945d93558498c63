package dev.benchline.report.comment;

import com.google.common.collect.Lists;
import dev.benchline.compare.review.Review;
import dev.benchline.core.Internal;
import dev.benchline.core.Words;
import dev.benchline.report.Report;
import dev.benchline.report.Section;
import dev.benchline.report.markdown.MarkdownReporter;
import dev.benchline.report.view.ReviewView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The full report as markdown, for places that limit its size. */
@Internal
public final class FullReport {
  private final Report report;

  public FullReport(Review review, Links links) {
    report = ReviewView.of(review, links.forReport()).linkedTo(links.series());
  }

  /** Drops rows from the ends of the longest tables, and says how many. Empty if nothing fits. */
  public Optional<String> within(int maxBytes) {
    int longest =
        Stream.concat(
                report.sections().stream().map(FullReport::length),
                Stream.of(report.warnings().size()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return SizeLimit.within(maxBytes, longest, rows -> MarkdownReporter.text(cut(rows)));
  }

  private Report cut(int rows) {
    List<Section> sections =
        new ArrayList<>(Lists.transform(report.sections(), section -> cut(section, rows)));
    int dropped =
        report.sections().stream().mapToInt(section -> Math.max(0, length(section) - rows)).sum()
            + Math.max(0, report.warnings().size() - rows);
    if (dropped > 0) {
      sections.add(
          1,
          new Section.Paragraph(
              "Left out to fit the size limit: " + Words.count(dropped, "row") + "."));
    }
    return new Report(
        report.title(),
        sections,
        report.data(),
        first(rows, report.warnings()),
        report.seriesUrl());
  }

  private static Section cut(Section section, int rows) {
    String share = Words.share(rows, length(section));
    if (section instanceof Section.Table table) {
      return new Section.Table(table.title() + share, table.columns(), first(rows, table.rows()));
    }
    return section instanceof Section.Listing listing
        ? new Section.Listing(listing.title() + share, first(rows, listing.items()))
        : section;
  }

  private static int length(Section section) {
    return section instanceof Section.Table table
        ? table.rows().size()
        : section instanceof Section.Listing listing ? listing.items().size() : 0;
  }

  private static <T> List<T> first(int count, List<T> items) {
    return items.subList(0, Math.min(count, items.size()));
  }
}
