package dev.benchline.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * What a command has to say.
 *
 * @param sections for people
 * @param data for programs
 */
public record Report(String title, List<Section> sections, Data data, List<String> warnings) {
  /**
   * A JSON object, less its warnings.
   *
   * @param records the field that holds its main list, which is also the table for spreadsheets
   * @param columns the fields of each record that the table has
   */
  public record Data(ObjectNode json, String records, List<String> columns) {}

  public Report {
    sections = List.copyOf(sections);
    warnings = List.copyOf(warnings);
  }
}
