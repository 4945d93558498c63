package dev.benchline.report.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchline.core.Json;
import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;

/** A report's data as one JSON object, with its warnings. */
public final class JsonReporter implements Reporter {
  @Inject
  public JsonReporter() {}

  @Override
  public void write(Report report, OutputStream out) throws IOException {
    ObjectNode json = Json.MAPPER.createObjectNode().setAll(report.data().json());
    report.warnings().forEach(json.putArray("warnings")::add);
    Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, json);
    out.write('\n');
  }
}
