package dev.benchline.report.markdown;

import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import dev.benchline.report.Templates;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** GitHub-flavoured markdown. */
public final class MarkdownReporter implements Reporter {
  @Inject
  public MarkdownReporter() {}

  @Override
  public void write(Report report, OutputStream out) throws IOException {
    Templates.fill("markdown/report.ftl", Map.of("report", report, "md", new Markdown()), out);
  }
}
