package dev.benchline.report.html;

import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import dev.benchline.report.Templates;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** One self-contained page, with its plots as inline SVG. */
public final class HtmlReporter implements Reporter {
  @Inject
  public HtmlReporter() {}

  @Override
  public void write(Report report, OutputStream out) throws IOException {
    Templates.fill("html/report.ftlh", Map.of("report", report), out);
  }
}
