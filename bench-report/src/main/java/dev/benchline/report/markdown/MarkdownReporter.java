package dev.benchline.report.markdown;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    out.write(text(report).getBytes(UTF_8));
  }

  public static String text(Report report) {
    return Templates.text("markdown/report.ftl", Map.of("report", report, "md", new Markdown()));
  }
}
