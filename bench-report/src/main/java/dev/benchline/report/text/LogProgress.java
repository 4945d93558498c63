package dev.benchline.report.text;

import dev.benchline.core.Internal;
import dev.benchline.core.Progress;
import dev.benchline.report.Quantities;
import java.io.PrintStream;

/** Progress as plain lines, for a log. */
@Internal
public final class LogProgress implements Progress {
  private final PrintStream out;
  private final boolean detailed;
  private int steps;
  private int done;

  /** With {@code detailed}, every command that is run or sent is printed too. */
  public LogProgress(PrintStream out, boolean detailed) {
    this.out = out;
    this.detailed = detailed;
  }

  @Override
  public synchronized void begin(String phase, int count) {
    steps = count;
    done = 0;
    print(phase + " (" + count + ")");
  }

  @Override
  public synchronized void finished(String step, String outcome, double nanos) {
    done++;
    String result =
        Double.isNaN(nanos) ? outcome : (Quantities.time(nanos) + " " + outcome).strip();
    if (!result.isEmpty()) {
      print("[" + done + "/" + steps + "] " + step + ": " + result);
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

  private void print(String line) {
    out.println(Terminal.oneLine(line));
  }
}
