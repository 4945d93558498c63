package dev.benchline.report.export;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.benchline.core.Json;
import dev.benchline.report.Report;
import dev.benchline.report.Reporter;
import dev.benchline.report.Section;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * A workbook with a sheet for each list in a report's data, and a last one for its title, leads and
 * warnings. Text is written as text, so that it never becomes a formula.
 */
public final class XlsxReporter implements Reporter {
  // The limits of Excel.
  private static final int MAX_ROWS = 1_048_576;
  private static final int MAX_CELL_LENGTH = 32_767;
  private static final int MAX_NAME_LENGTH = 31;
  private static final CharMatcher NOT_IN_NAMES =
      CharMatcher.anyOf("\\/?*[]:'").or(CharMatcher.javaIsoControl());

  private static final int MAX_COLUMN_WIDTH = 70;
  private static final int ROWS_THAT_SET_WIDTHS = 100;

  private record Sheet(String name, List<String> columns, List<JsonNode> records) {}

  @Inject
  public XlsxReporter() {}

  @Override
  public void write(Report report, OutputStream out) throws IOException {
    Workbook workbook = new Workbook(out, "Benchline", null);
    // Excel keeps the name "History" for itself.
    Set<String> taken = Sets.newHashSet("history");
    for (Sheet sheet : sheets(report)) {
      for (List<JsonNode> records :
          sheet.records.isEmpty()
              ? List.of(sheet.records)
              : Lists.partition(sheet.records, MAX_ROWS - 1)) {
        fill(workbook.newWorksheet(freeName(sheet.name, taken)), sheet.columns, records);
      }
    }
    workbook.finish();
  }

  private static List<Sheet> sheets(Report report) {
    Report.Data data = report.data();
    List<Sheet> sheets = new ArrayList<>();
    Multimaps.index(
            data.json().path(data.records()),
            record -> record.path(data.sheetField()).asText(data.records()))
        .asMap()
        .forEach(
            (name, records) -> sheets.add(new Sheet(name, data.columns(), List.copyOf(records))));
    if (sheets.isEmpty()) {
      sheets.add(new Sheet(data.records(), data.columns(), List.of()));
    }
    data.json()
        .forEachEntry(
            (name, list) -> {
              if (!name.equals(data.records()) && list.path(0).isObject()) {
                List<String> columns =
                    list.valueStream()
                        .flatMap(JsonNode::propertyStream)
                        .filter(
                            field ->
                                !field.getValue().isObject()
                                    && !field.getValue().path(0).isObject())
                        .map(Map.Entry::getKey)
                        .distinct()
                        .toList();
                sheets.add(new Sheet(name, columns, list.valueStream().toList()));
              }
            });
    sheets.add(about(report));
    return sheets;
  }

  private static Sheet about(Report report) {
    ArrayNode lines = Json.MAPPER.createArrayNode();
    BiConsumer<String, String> add =
        (about, text) -> lines.addObject().put("about", about).put("text", text);
    add.accept("Title", report.title());
    for (Section section : report.plainSections()) {
      if (section instanceof Section.Lead lead) {
        add.accept("Summary", lead.text());
      } else if (section instanceof Section.Facts facts) {
        facts.items().forEach(item -> add.accept(item.label(), item.text()));
      }
    }
    report.warnings().forEach(warning -> add.accept("Warning", warning));
    return new Sheet("about", List.of("about", "text"), lines.valueStream().toList());
  }

  private static String freeName(String wanted, Set<String> taken) {
    String legal = wanted.isBlank() ? "sheet" : NOT_IN_NAMES.replaceFrom(wanted, '_');
    for (int number = 1; ; number++) {
      String suffix = number == 1 ? "" : " " + number;
      String name = Ascii.truncate(legal, MAX_NAME_LENGTH - suffix.length(), "") + suffix;
      if (taken.add(name.toLowerCase(Locale.ROOT))) {
        return name;
      }
    }
  }

  private static void fill(Worksheet sheet, List<String> columns, List<JsonNode> records)
      throws IOException {
    sheet.freezePane(0, 1);
    for (int column = 0; column < columns.size(); column++) {
      String field = columns.get(column);
      int widest =
          records.stream()
              .limit(ROWS_THAT_SET_WIDTHS)
              .mapToInt(record -> text(record.path(field)).length())
              .reduce(field.length(), Math::max);
      sheet.width(column, Math.min(MAX_COLUMN_WIDTH, widest + 2));
      sheet.value(0, column, field);
      sheet.style(0, column).bold().set();
      for (int row = 0; row < records.size(); row++) {
        JsonNode value = records.get(row).path(field);
        if (value.isNumber() && Double.isFinite(value.doubleValue())) {
          sheet.value(row + 1, column, value.numberValue());
        } else if (value.isBoolean()) {
          sheet.value(row + 1, column, value.booleanValue());
        } else if (!text(value).isEmpty()) {
          sheet.value(row + 1, column, Ascii.truncate(text(value), MAX_CELL_LENGTH, "…"));
        }
      }
    }
    sheet.finish();
  }

  private static String text(JsonNode value) {
    return value.isArray()
        ? value
            .valueStream()
            .map(XlsxReporter::text)
            .collect(joining(value.path(0).isNumber() ? " " : "; "))
        : value.asText("");
  }
}
