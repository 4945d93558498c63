package dev.benchline.report;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Lays out a report. It is bound in a Guice {@code MapBinder} under the name that users give to
 * {@code --format}.
 */
public interface Reporter {
  /** Writes UTF-8, and leaves the stream open. No text of the report may become markup. */
  void write(Report report, OutputStream out) throws IOException;
}
