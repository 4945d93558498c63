package dev.benchline.report.table;

import dev.benchline.core.Internal;
import dev.benchline.report.Section;
import dev.benchline.report.Section.Column.Kind;
import dev.benchline.report.Tone;
import java.util.function.Function;

/** A column of any table whose rows are of type {@code T}. */
@Internal
public record Column<T>(String title, Kind kind, Function<T, Section.Cell> cell) {
  public static <T> Column<T> name(String title, Function<T, String> text) {
    return new Column<>(title, Kind.NAME, text.andThen(Section.Cell::of));
  }

  public static <T> Column<T> number(String title, Function<T, String> text) {
    return new Column<>(title, Kind.NUMBER, text.andThen(Section.Cell::of));
  }

  public static <T> Column<T> text(String title, Tone tone, Function<T, String> text) {
    return new Column<>(title, Kind.TEXT, row -> Section.Cell.of(text.apply(row), tone));
  }
}
