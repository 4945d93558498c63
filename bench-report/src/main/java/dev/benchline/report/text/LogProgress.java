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
  /** A job reports every two seconds, so the log is never silent for twenty. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(17);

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
  }

  @Override
  public synchronized void estimated(String step, double ratio, int pairs) {
    status.estimated(step, ratio, pairs);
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

  @Override
  public synchronized void end() {
    status = new PhaseStatus("", 0, clock);
  }

  @Override
  public synchronized void waiting(String awaited, Duration time) {
    if (clock.instant().isAfter(lastLine.plus(LONGEST_SILENCE))) {
      boolean inPhase = !status.phase().isEmpty();
      print(
          (inPhase ? (status.phase() + " " + status.step()).strip() : "Still at work")
              + Stream.of(
                      awaited.isEmpty()
                          ? ""
                          : "waiting for "
                              + awaited
                              + (time.toSeconds() > 0 ? " (" + time.toSeconds() + " s)" : ""),
                      status.estimate().isEmpty() ? "" : "so far " + status.estimate(),
                      inPhase ? status.count() + " done" : "",
                      status.timeLeft().isEmpty() ? "" : "about " + status.timeLeft())
                  .filter(part -> !part.isEmpty())
                  .collect(joining(", ", ": ", ""))
                  .replaceFirst(": $", ""));
    }
  }

  private void print(String line) {
    out.println(Terminal.oneLine(line));
    lastLine = clock.instant();
  }
}
