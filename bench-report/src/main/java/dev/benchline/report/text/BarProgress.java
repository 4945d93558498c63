package dev.benchline.report.text;

import static java.util.stream.Collectors.joining;

import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
  private @Nullable PhaseStatus status;

  public BarProgress(PrintStream out, int columns, Clock clock) {
    this.out = out;
    this.columns = columns;
    this.clock = clock;
  }

  @Override
  public synchronized void begin(String name, int count) {
    status = new PhaseStatus(name, count, clock);
    draw();
  }

  @Override
  public synchronized void working(String step, double interimNanos) {
    update(now -> now.working(step, interimNanos));
  }

  @Override
  public synchronized void estimated(String step, double ratio, int pairs) {
    update(now -> now.estimated(step, ratio, pairs));
  }

  @Override
  public synchronized void remaining(Duration time) {
    update(now -> now.remaining(time));
  }

  @Override
  public synchronized void finished(String step, String outcome, double nanos) {
    update(PhaseStatus::finished);
  }

  @Override
  public synchronized void end() {
    status = null;
    draw();
  }

  @Override
  public synchronized void note(String message) {
    out.println(ERASE_LINE + Terminal.oneLine(message));
    draw();
  }

  private void update(Consumer<PhaseStatus> change) {
    Optional.ofNullable(status).ifPresent(change);
    draw();
  }

  private void draw() {
    String line = status == null ? "" : Terminal.oneLine(line(status));
    out.print(ERASE_LINE + line.substring(0, Math.min(line.length(), Math.max(0, columns - 1))));
    out.flush();
  }

  private static String line(PhaseStatus status) {
    int filled = (int) (BAR_WIDTH * status.share());
    return status.phase()
        + " "
        + "█".repeat(filled)
        + "░".repeat(BAR_WIDTH - filled)
        + " "
        + Stream.of(status.count(), status.timeLeft(), status.estimate(), status.step())
            .filter(part -> !part.isEmpty())
            .collect(joining("  "));
  }
}
