package dev.benchline.compare.explain;

import dev.benchline.core.result.JsonNumber;
import java.util.List;

/**
 * The parts of a change whose undoing was measured to give back what a regression lost.
 *
 * @param recovered the share that undoing them all gives back; above 1 if the rest of the change is
 *     a gain
 * @param low the start of its interval
 * @param high the end of its interval
 * @param patch for edits, a diff that {@code git apply} takes on the new side to undo them; else
 *     empty
 * @param remaining the ratio to the base once they are undone; NaN in a file that does not say
 */
public record Proof(
    String kind,
    List<Item> items,
    double recovered,
    double low,
    double high,
    String patch,
    @JsonNumber double remaining) {
  /**
   * A hunk, a file, a flag, a variable or a pass.
   *
   * @param line an edit's first line on the new side; 0 for anything else
   * @param text the base's lines after a {@code -}, and the new side's after a {@code +}
   */
  public record Item(String name, int line, String text) {
    public String place() {
      return line == 0 ? name : name + ":" + line;
    }
  }

  public Proof {
    items = List.copyOf(items);
  }

  public Proof(
      String kind, List<Item> items, double recovered, double low, double high, String patch) {
    this(kind, items, recovered, low, high, patch, Double.NaN);
  }
}
