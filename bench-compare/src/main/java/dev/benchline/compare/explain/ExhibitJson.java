package dev.benchline.compare.explain;

import com.fasterxml.jackson.databind.util.StdConverter;
import dev.benchline.compare.pass.TextDiff;
import java.util.List;

/**
 * In JSON, a table's row and a diff's hunk are objects, where an {@link Exhibit} has plain lists.
 */
final class ExhibitJson {
  record TableRow(List<String> cells) {}

  record Hunk(List<TextDiff.Row> rows) {}

  private ExhibitJson() {}

  static final class WriteRow extends StdConverter<List<String>, TableRow> {
    @Override
    public TableRow convert(List<String> cells) {
      return new TableRow(cells);
    }
  }

  static final class ReadRow extends StdConverter<TableRow, List<String>> {
    @Override
    public List<String> convert(TableRow row) {
      return row.cells;
    }
  }

  static final class WriteHunk extends StdConverter<List<TextDiff.Row>, Hunk> {
    @Override
    public Hunk convert(List<TextDiff.Row> rows) {
      return new Hunk(rows);
    }
  }

  static final class ReadHunk extends StdConverter<Hunk, List<TextDiff.Row>> {
    @Override
    public List<TextDiff.Row> convert(Hunk hunk) {
      return hunk.rows;
    }
  }
}
