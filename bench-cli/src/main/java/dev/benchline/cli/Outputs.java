package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.core.Progress;
import dev.benchline.report.text.BarProgress;
import dev.benchline.report.text.LogProgress;
import dev.benchline.report.text.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Clock;

/** Where a command's results and messages go. */
record Outputs(OutputStream results, PrintStream messages) {
  static Outputs standard() {
    return new Outputs(
        new FileOutputStream(FileDescriptor.out),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
  }

  /**
   * Java can tell only whether input and output are both terminals, so the launcher says which are.
   */
  static boolean showsColour() {
    return Boolean.getBoolean("benchline.terminal") && System.getenv("NO_COLOR") == null;
  }

  Progress progress(boolean detailed) {
    Integer columns = Integer.getInteger("benchline.columns");
    return columns == null || detailed
        ? new LogProgress(messages, detailed)
        : new BarProgress(messages, columns, Clock.systemUTC());
  }

  void warn(String warning) {
    messages.println("warning: " + Terminal.lines(warning));
  }

  void fail(String problem) {
    messages.println("benchline: " + Terminal.lines(problem));
  }
}
