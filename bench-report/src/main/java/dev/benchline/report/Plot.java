package dev.benchline.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Strips over one horizontal axis. All positions run from 0 to 1.
 *
 * @param mark where to draw a line of reference, if anywhere
 * @param description says in words what the plot shows
 */
public record Plot(
    List<Strip> strips,
    String lowLabel,
    String highLabel,
    @Nullable Double mark,
    String description) {
  /** A range with its centre, over any number of points. */
  public record Strip(Tone tone, double from, double centre, double to, List<Point> points) {}

  /** {@code y} runs from the first call to the last. */
  public record Point(double x, double y) {}
}
