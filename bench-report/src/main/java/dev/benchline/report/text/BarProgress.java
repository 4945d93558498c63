package dev.benchline.report.text;

import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.report.Quantities;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/**
 * Progress as one line that is redrawn in place. It has no thread of its own, which would run
 * beside the benchmark: it draws only when it is told something.
 */
@Internal
public final class BarProgress implements Progress {
  private static final String ERASE_LINE = "\r\033[K";
  private static final int BAR_WIDTH = 16;

  private final PrintStream out;
  private final int columns;
  private final Clock clock;
  private String phase = "";
  private Instant began = Instant.EPOCH;
  private Instant expectedEnd = Instant.EPOCH;
  private int steps;
  private int done;
  private String status = "";

  public BarProgress(PrintStream out, int columns, Clock clock) {
    this.out = out;
    this.columns = columns;
    this.clock = clock;
  }

  @Override
  public synchronized void begin(String name, int count) {
    phase = name;
    began = clock.instant();
    steps = count;
    done = 0;
    status = "";
    draw();
  }

  @Override
  public synchronized void working(String step, double interimNanos) {
    status = (Double.isNaN(interimNanos) ? "" : Quantities.time(interimNanos) + "  ") + step;
    draw();
  }

  @Override
  public synchronized void finished(String step, String outcome, double nanos) {
    done++;
    expectedEnd =
        began.plus(Duration.between(began, clock.instant()).multipliedBy(steps).dividedBy(done));
    draw();
  }

  @Override
  public synchronized void end() {
    phase = "";
    draw();
  }

  @Override
  public synchronized void note(String message) {
    out.println(ERASE_LINE + Terminal.oneLine(message));
    draw();
  }

  private void draw() {
    String line = phase.isEmpty() ? "" : Terminal.oneLine(line());
    out.print(ERASE_LINE + line.substring(0, Math.min(line.length(), Math.max(0, columns - 1))));
    out.flush();
  }

  private String line() {
    int filled = Math.min(BAR_WIDTH, BAR_WIDTH * done / Math.max(1, steps));
    long seconds = Math.max(0, Duration.between(clock.instant(), expectedEnd).toSeconds());
    String left =
        done == 0 ? "" : String.format(Locale.ROOT, "%d:%02d left  ", seconds / 60, seconds % 60);
    return phase
        + " "
        + "█".repeat(filled)
        + "░".repeat(BAR_WIDTH - filled)
        + " "
        + done
        + "/"
        + steps
        + "  "
        + left
        + status;
  }
}
