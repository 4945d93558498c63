package dev.benchline.report.text;

import static java.util.stream.Collectors.joining;

import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.report.Quantities;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * Progress as plain lines, for a log. Work that gives no result for a while says where it stands.
 */
@Internal
public final class LogProgress implements Progress {
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(20);

  private final PrintStream out;
  private final boolean detailed;
  private final Clock clock;
  private PhaseStatus status;
  private Instant lastLine;

  /** With {@code detailed}, every command that is run or sent is printed too. */
  public LogProgress(PrintStream out, boolean detailed, Clock clock) {
    this.out = out;
    this.detailed = detailed;
    this.clock = clock;
    this.status = new PhaseStatus("", 0, clock);
    this.lastLine = clock.instant();
  }

  @Override
  public synchronized void begin(String phase, int count) {
    status = new PhaseStatus(phase, count, clock);
    print(phase + " (" + count + ")");
  }

  @Override
  public synchronized void working(String step, double interimNanos) {
    status.working(step, interimNanos);
    breakSilence();
  }

  @Override
  public synchronized void estimated(String step, double ratio, int pairs) {
    status.estimated(step, ratio, pairs);
    breakSilence();
  }

  @Override
  public synchronized void remaining(Duration time) {
    status.remaining(time);
  }

  @Override
  public synchronized void finished(String step, String outcome, double nanos) {
    status.finished();
    String result =
        Double.isNaN(nanos) ? outcome : (Quantities.time(nanos) + " " + outcome).strip();
    if (!result.isEmpty()) {
      print("[" + status.count() + "] " + step + ": " + result);
    }
  }

  @Override
  public synchronized void note(String message) {
    print(message);
  }

  @Override
  public void detail(String message) {
    if (detailed) {
      note(message);
    }
  }

  private void breakSilence() {
    if (clock.instant().isAfter(lastLine.plus(LONGEST_SILENCE))) {
      print(
          status.phase()
              + " "
              + status.step()
              + ": "
              + Stream.of(
                      status.estimate().isEmpty() ? "" : "so far " + status.estimate(),
                      status.count() + " done",
                      status.timeLeft().isEmpty() ? "" : "about " + status.timeLeft())
                  .filter(part -> !part.isEmpty())
                  .collect(joining(", ")));
    }
  }

  private void print(String line) {
    out.println(Terminal.oneLine(line));
    lastLine = clock.instant();
  }
}
