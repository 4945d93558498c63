package dev.benchline.compare.explain;

import dev.benchline.compare.pass.CaptureChanges;
import dev.benchline.compare.verdict.Comparison;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.result.Series;
import java.util.Optional;
import java.util.OptionalDouble;

/** One figure that got worse, with what can be captured of its two sides. */
public final class Regression {
  private final Comparison row;
  private final Investigation investigation;

  Regression(Comparison row, Investigation investigation) {
    this.row = row;
    this.investigation = investigation;
  }

  public Comparison row() {
    return row;
  }

  /**
   * One part of both builds, captured when it is first asked for. Empty if the compiler does not
   * show it.
   */
  public Optional<CaptureChanges> captured(CompilerCapture.Part part) {
    return investigation.captured(part);
  }

  Investigation sides() {
    return investigation;
  }

  boolean isOfTime() {
    return row.series().isTime();
  }

  boolean isOfCompileTime() {
    return row.series().metric().equals(Series.COMPILE_TIME);
  }

  boolean isOfSize() {
    return row.series().metric().startsWith(Series.SIZE);
  }

  /** Whether it is of what the program does when it runs, such as its time or its memory. */
  boolean isOfRunning() {
    return !isOfCompileTime() && !isOfSize();
  }

  /** Profiles explain only time. */
  TimeShares shares() {
    return !isOfTime()
        ? KernelTimes.NONE
        : investigation
            .leadingSpot()
            .<TimeShares>map(spot -> (inBase, inHead) -> OptionalDouble.of(spot.share()))
            .orElseGet(investigation::kernels);
  }

  /** For a timing, the code of the function that has most of the extra time, if one has. */
  Optional<CodeChanges> code() {
    return isOfTime() && investigation.leadingSpot().isPresent()
        ? investigation.hotCode()
        : investigation.code();
  }
}
