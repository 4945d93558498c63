package dev.benchline.compare.profile;

import dev.benchline.core.profile.Times;
import dev.benchline.core.profile.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One view of two profiles.
 *
 * @param rows compute before communication; none if a side has no events
 * @param obstacle why the sides' totals cannot be compared, if they cannot
 * @param renumbered true if keys that differ only in a numeric suffix are shown as different
 */
public record ProfileComparison(
    View view,
    Slice base,
    Slice head,
    RowOrder order,
    List<Row> rows,
    Optional<String> obstacle,
    boolean renumbered) {
  /** A smaller change of the total is not called a rise or a fall. */
  static final double NOTABLE = 0.05;

  public ProfileComparison {
    rows = List.copyOf(rows);
  }

  /** A sentence or two on where the time went. */
  public String lead() {
    return Headlines.of(this);
  }

  /** The rows of kernels that compute, or of the host's calls. */
  public List<Row> work() {
    return rows.stream().filter(row -> !row.key().communication()).toList();
  }

  public List<Row> communication() {
    return rows.stream().filter(row -> row.key().communication()).toList();
  }

  /** False if a side is incomplete or has more steps, so that a difference means nothing. */
  public boolean isLikeForLike() {
    return obstacle.isEmpty() && !differsInSteps();
  }

  /** 1 if the work takes notably longer, -1 if notably less, and otherwise or if unknown 0. */
  public int direction() {
    long delta = work().stream().mapToLong(Row::deltaNanos).sum();
    return isLikeForLike()
            && (double) Math.abs(delta) >= NOTABLE * (double) total(work(), Row::base)
        ? Long.signum(delta)
        : 0;
  }

  boolean differsInSteps() {
    return base.stepCount() != head.stepCount() && base.stepCount() > 0 && head.stepCount() > 0;
  }

  static long total(List<Row> rows, Function<Row, Times> side) {
    return rows.stream().map(side).mapToLong(Times::total).sum();
  }
}
