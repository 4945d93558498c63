package dev.benchline.report.pass;

import dev.benchline.compare.pass.TextDiff;
import dev.benchline.core.Internal;
import dev.benchline.report.Section;
import java.util.List;
import java.util.Map;

/** Diffs in a report: side by side on a page, and unified elsewhere. */
@Internal
public final class DiffSection {
  private static final int MAX_LINES = 40;
  private static final int MAX_ROWS_ON_PAGE = 1000;
  private static final int MAX_PLAIN_DIFFS = 3;

  /** What the template shows of one diff. */
  @Internal
  public record Shown(String label, List<List<TextDiff.Row>> hunks, boolean cut) {}

  /** What the template is given. */
  @Internal
  public record Model(String title, List<Shown> diffs) {}

  private DiffSection() {}

  /** Only the first few are shown outside a page. */
  public static Section of(String title, Map<String, TextDiff> byLabel) {
    List<Section.Item> plain =
        byLabel.entrySet().stream()
            .limit(MAX_PLAIN_DIFFS)
            .map(diff -> new Section.Item(diff.getKey(), diff.getValue().unified(MAX_LINES)))
            .toList();
    List<Shown> shown =
        byLabel.entrySet().stream().map(diff -> shown(diff.getKey(), diff.getValue())).toList();
    return new Section.Figure(
        "pass/diffs.ftlh",
        new Model(title, shown),
        List.of(new Section.Listing(title + " (- base, + new)", plain)));
  }

  /** One diff that has been cut down to its hunks. */
  @Internal
  public static Section of(String title, List<List<TextDiff.Row>> hunks, boolean cut) {
    String unified = TextDiff.unified(hunks, MAX_LINES);
    return new Section.Figure(
        "pass/diffs.ftlh",
        new Model(title, List.of(new Shown("", hunks, cut))),
        List.of(new Section.Listing(title, List.of(new Section.Item("- base, + new", unified)))));
  }

  private static Shown shown(String label, TextDiff diff) {
    TextDiff.Excerpt excerpt = diff.excerpt(MAX_ROWS_ON_PAGE);
    return new Shown(label, excerpt.hunks(), excerpt.cut());
  }
}
