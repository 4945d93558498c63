package dev.benchline.report.graph;

import dev.benchline.core.Internal;
import dev.benchline.core.graph.Diagram;
import dev.benchline.core.graph.Graph;
import dev.benchline.report.Section;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Pictures on a page. They are laid out only when the page is written, since other formats have no
 * use for them.
 */
@Internal
public final class Gallery {
  private final String title;
  private final List<Pictures.Key> legend;
  private final Supplier<List<Exhibit>> exhibits;

  /** Pictures side by side. With none, it was too large to draw. */
  public record Exhibit(String label, boolean open, List<Picture> pictures) {}

  private Gallery(String title, List<Pictures.Key> legend, Supplier<List<Exhibit>> exhibits) {
    this.title = title;
    this.legend = legend;
    this.exhibits = exhibits;
  }

  static Section section(String title, Pictures pictures, Supplier<List<Exhibit>> exhibits) {
    return new Section.Figure(
        "graph/gallery.ftlh", new Gallery(title, pictures.legend(), exhibits), List.of());
  }

  /** The same ops in two builds. */
  public static Section section(String title, Diagram base, Diagram head) {
    return section(
        title,
        new Pictures(Graph.grouped(List.of(), List.of(), Set.of())),
        () ->
            List.of(
                new Exhibit(
                    "Before and after",
                    true,
                    Stream.concat(
                            Picture.of("Base", base).stream(), Picture.of("New", head).stream())
                        .toList())));
  }

  public String getTitle() {
    return title;
  }

  public List<Pictures.Key> getLegend() {
    return legend;
  }

  public List<Exhibit> getExhibits() {
    return exhibits.get();
  }
}
