package dev.benchline.report.table;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.compare.history.SeriesKey;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Series;
import dev.benchline.report.Section;
import dev.benchline.report.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Builds a table from a list, a column at a time. A column whose cells are all empty is left out.
 */
@Internal
public final class TableBuilder<T> {
  private final List<T> items;
  private final List<Section.Column> columns = new ArrayList<>();
  private final List<List<Section.Cell>> cellsByColumn = new ArrayList<>();

  public TableBuilder(List<T> items) {
    this.items = items;
  }

  @CanIgnoreReturnValue
  public TableBuilder<T> column(
      String title, Section.Column.Kind kind, Function<T, Section.Cell> cell) {
    List<Section.Cell> cells = items.stream().map(cell).toList();
    if (cells.stream().anyMatch(one -> !one.text().isEmpty() || one.plot() != null)) {
      columns.add(new Section.Column(title, kind));
      cellsByColumn.add(cells);
    }
    return this;
  }

  @CanIgnoreReturnValue
  @SafeVarargs
  public final TableBuilder<T> with(Column<T>... more) {
    for (Column<T> one : more) {
      column(one.title(), one.kind(), one.cell());
    }
    return this;
  }

  @CanIgnoreReturnValue
  public TableBuilder<T> name(String title, Function<T, String> text) {
    return with(Column.name(title, text));
  }

  @CanIgnoreReturnValue
  public TableBuilder<T> number(String title, Function<T, String> text) {
    return with(Column.number(title, text));
  }

  @CanIgnoreReturnValue
  public TableBuilder<T> text(String title, Tone tone, Function<T, String> text) {
    return with(Column.text(title, tone, text));
  }

  /** The columns that name a series. Its backend and variant are shown only where they vary. */
  @CanIgnoreReturnValue
  public TableBuilder<T> series(Function<T, Series> series) {
    return name("Benchmark", series.andThen(Series::benchmark)).afterBenchmark(series);
  }

  /** As {@link #series}, where a row is of one series that a site can show. */
  @CanIgnoreReturnValue
  public TableBuilder<T> linkedSeries(Function<T, SeriesKey> key) {
    return benchmark(key).afterBenchmark(key.andThen(SeriesKey::series));
  }

  @CanIgnoreReturnValue
  public TableBuilder<T> benchmark(Function<T, SeriesKey> key) {
    return column(
        "Benchmark",
        Section.Column.Kind.NAME,
        key.andThen(one -> new Section.Cell(one.series().benchmark(), Tone.PLAIN, null, one.id())));
  }

  private TableBuilder<T> afterBenchmark(Function<T, Series> series) {
    name("Dataset", series.andThen(Series::dataset));
    nameIfItVaries("Backend", series.andThen(Series::backend));
    return nameIfItVaries("Variant", series.andThen(Series::variant));
  }

  @CanIgnoreReturnValue
  private TableBuilder<T> nameIfItVaries(String title, Function<T, String> text) {
    return items.stream().map(text).distinct().count() > 1 ? name(title, text) : this;
  }

  /** Nothing, if there are no rows. */
  public Optional<Section> titled(String title) {
    List<List<Section.Cell>> rows =
        IntStream.range(0, items.size())
            .mapToObj(row -> cellsByColumn.stream().map(cells -> cells.get(row)).toList())
            .toList();
    return items.isEmpty()
        ? Optional.empty()
        : Optional.of(new Section.Table(title, List.copyOf(columns), rows));
  }
}
