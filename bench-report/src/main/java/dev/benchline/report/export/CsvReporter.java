package dev.benchline.report.export;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.google.common.base.CharMatcher;
import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;

/** A report's main list as CSV. A list inside a record is joined into one cell. */
public final class CsvReporter implements Reporter {
  private static final CharMatcher STARTS_FORMULA = CharMatcher.anyOf("=+-@\t\r");

  @Inject
  public CsvReporter() {}

  @Override
  public void write(Report report, OutputStream out) throws IOException {
    Report.Data data = report.data();
    CsvMapper mapper =
        CsvMapper.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
            .build();
    try (SequenceWriter rows = mapper.writer().writeValues(out)) {
      rows.write(data.columns());
      for (JsonNode record : data.json().path(data.records())) {
        rows.write(data.columns().stream().map(column -> cell(record.path(column))).toList());
      }
    }
  }

  private static String cell(JsonNode value) {
    if (value.isNumber()) {
      return value.decimalValue().toPlainString();
    } else if (value.isArray()) {
      return value
          .valueStream()
          .map(CsvReporter::cell)
          .collect(joining(value.path(0).isNumber() ? " " : "; "));
    }
    String text = value.asText("");
    // A spreadsheet would run it.
    return STARTS_FORMULA.indexIn(text) == 0 ? "'" + text : text;
  }
}
