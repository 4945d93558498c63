package dev.benchline.report.graph;

import dev.benchline.core.Internal;
import dev.benchline.report.Section;
import java.util.List;
import java.util.function.Supplier;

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
