package dev.benchline.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a command has to say.
 *
 * @param sections for people
 * @param data for programs
 * @param seriesUrl what a series' id is appended to, to link its name; empty where there is no site
 */
public record Report(
    String title, List<Section> sections, Data data, List<String> warnings, String seriesUrl) {
  /**
   * A JSON object, less its warnings.
   *
   * @param records the field that holds its main list, which is also the table for spreadsheets
   * @param columns the fields of each record that the table has
   * @param sheetField the field that names a record's sheet in a workbook; empty for one sheet
   */
  public record Data(ObjectNode json, String records, List<String> columns, String sheetField) {
    public Data(ObjectNode json, String records, List<String> columns) {
      this(json, records, columns, "");
    }
  }

  public Report {
    sections = List.copyOf(sections);
    warnings = List.copyOf(warnings);
  }

  public Report(String title, List<Section> sections, Data data, List<String> warnings) {
    this(title, sections, data, warnings, "");
  }

  public Report linkedTo(String otherSeriesUrl) {
    return new Report(title, sections, data, warnings, otherSeriesUrl);
  }

  /** The sections for a reporter that cannot draw. */
  public List<Section> plainSections() {
    return sections.stream()
        .flatMap(
            section ->
                section instanceof Section.Figure figure
                    ? figure.plain().stream()
                    : Stream.of(section))
        .toList();
  }
}
