package dev.benchline.core.profile;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.file.CsvFile;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.InputFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A profiler's CSV table, with a row for each call or for each name's totals. */
@Internal
public final class TimeTable {
  private static final Pattern UNIT =
      Pattern.compile("\\s*\\(([nuµμm]?s)(?:ec)?\\)$|(?<=duration|min|max|begin|end)(ns)$");
  private static final ImmutableList<String> TOTAL =
      ImmutableList.of("total time", "totalduration");
  private static final ImmutableList<String> CALLS =
      ImmutableList.of("instances", "num calls", "calls", "count", "operations");
  private static final ImmutableList<String> DURATION =
      ImmutableList.of("duration", "task duration");
  private static final ImmutableList<String> START = ImmutableList.of("begin", "start_timestamp");
  private static final ImmutableList<String> END = ImmutableList.of("end", "end_timestamp");
  private static final ImmutableList<String> STEP = ImmutableList.of("step id", "step");
  private static final ImmutableList<String> MEDIAN = ImmutableList.of("med", "median");
  private static final ImmutableList<String> MIN = ImmutableList.of("min", "minimum", "min time");
  private static final ImmutableList<String> MAX = ImmutableList.of("max", "maximum", "max time");

  private static final ImmutableSet<String> NO_FIGURE = ImmutableSet.of("", "nan", "-nan", "inf");

  private record Column(String title, double nanosPerUnit) {}

  private final InputFile file;
  private final CsvFile csv;
  private final Map<String, Column> columns;

  private boolean endsAtRepeat;

  private TimeTable(InputFile file, CsvFile csv, double nanosPerUnit) {
    this.file = file;
    this.csv = csv;
    this.columns = columns(csv.columns(), nanosPerUnit);
  }

  /**
   * The first table of times that has one of each list of columns, named without their units.
   *
   * @param usual the unit of a column that names none
   */
  public static Optional<TimeTable> find(
      InputFile file, TimeUnit usual, List<List<String>> wanted) {
    return CsvFile.find(file, titles -> hasAll(columns(titles, 1).keySet(), wanted))
        .map(csv -> new TimeTable(file, csv, (double) usual.toNanos(1)));
  }

  /** Every such table of totals, where a repeat of a header starts another. */
  public static List<TimeTable> findAll(InputFile file, TimeUnit usual, List<List<String>> wanted) {
    List<TimeTable> tables =
        CsvFile.findAll(file, "total time", titles -> hasAll(columns(titles, 1).keySet(), wanted))
            .stream()
            .map(csv -> new TimeTable(file, csv, (double) usual.toNanos(1)))
            .toList();
    tables.forEach(table -> table.endsAtRepeat = true);
    return tables;
  }

  private static boolean hasAll(Set<String> names, List<List<String>> wanted) {
    return wanted.stream().allMatch(choices -> choices.stream().anyMatch(names::contains));
  }

  private static Map<String, Column> columns(List<String> titles, double usualNanos) {
    Map<String, Column> columns = new HashMap<>();
    for (String title : titles) {
      Matcher unit = UNIT.matcher(title);
      if (unit.find()) {
        double nanos = Scale.of(requireNonNullElse(unit.group(1), "ns")).factor();
        columns.put(title.substring(0, unit.start()), new Column(title, nanos));
      } else {
        columns.put(title, new Column(title, usualNanos));
      }
    }
    return columns;
  }

  /**
   * Adds the rows to a profile, and gives the time of those that are not communication.
   *
   * @param operation says what a row is of
   */
  @CanIgnoreReturnValue
  public long addTo(Profile.Builder profile, Function<Row, Operation> operation) {
    return addSomeTo(profile, operation.andThen(Optional::of));
  }

  /** The same, skipping the rows for which {@code operation} is empty. */
  @CanIgnoreReturnValue
  public long addSomeTo(Profile.Builder profile, Function<Row, Optional<Operation>> operation) {
    Set<View> views = EnumSet.of(View.DEVICE);
    LongSummaryStatistics work = new LongSummaryStatistics();
    boolean whole =
        forEach(
            row -> {
              Operation called = operation.apply(row).orElse(null);
              if (called == null) {
                return;
              }
              views.add(called.view());
              long nanos = duration(row);
              work.accept(called.communication() ? 0 : Math.max(0, nanos));
              if (called.name().isEmpty()) {
                profile.drop("no name");
              } else if (has(TOTAL)
                  ? nanos < 0 || row.text(CALLS).isEmpty()
                  : !Nanos.isDuration(nanos)) {
                profile.drop(Nanos.IMPOSSIBLE);
              } else if (has(TOTAL)) {
                profile.summary(
                    called,
                    new Times(
                        row.whole(CALLS),
                        nanos,
                        nanos,
                        row.figure(MEDIAN),
                        row.figure(MIN),
                        row.figure(MAX)));
              } else {
                profile.call(called, row.step(), nanos);
              }
            });
    if (!whole) {
      profile.cutShort(
          views,
          file.path().getFileName() + " is cut short (truncated); only its whole rows are counted");
    }
    return work.getSum();
  }

  private long duration(Row row) {
    if (has(TOTAL) || has(DURATION)) {
      return row.nanos(has(TOTAL) ? TOTAL : DURATION);
    }
    return row.text(START).isEmpty() || row.text(END).isEmpty()
        ? Nanos.UNKNOWN
        : row.whole(END) - row.whole(START);
  }

  /** Visits the rows up to any next table, and tells whether the last of them was whole. */
  @CanIgnoreReturnValue
  public boolean forEach(Consumer<Row> action) {
    csv.shareDecimalMark(csv.columns().stream().filter(UNIT.asPredicate()).toList());
    Deque<CsvFile.Row> held = new ArrayDeque<>();
    boolean anotherTable =
        csv.search(
                row -> {
                  if (csv.columns().stream().limit(3).map(row::text).anyMatch(TimeTable::isTitle)) {
                    return Optional.of(row);
                  }
                  Optional.ofNullable(held.poll())
                      .filter(TimeTable::isData)
                      .map(Row::new)
                      .ifPresent(action);
                  held.add(row);
                  return Optional.empty();
                },
                endsAtRepeat)
            .isPresent();
    CsvFile.Row last = held.poll();
    if (last != null
        && !anotherTable
        && last.cellCount() < csv.columns().size()
        && !endsInLineBreak()) {
      return false;
    }
    Optional.ofNullable(last).filter(TimeTable::isData).map(Row::new).ifPresent(action);
    return true;
  }

  private static boolean isTitle(String cell) {
    return cell.endsWith(")")
        && (cell.startsWith("Time") || cell.startsWith("Total") || cell.startsWith("Start"));
  }

  /** Nsight Systems prints notes between its tables. */
  private static boolean isData(CsvFile.Row row) {
    return row.width() > 1 && !row.isTotals();
  }

  private boolean endsInLineBreak() {
    try (BufferedReader text = file.text()) {
      int last = '\n';
      for (int next; (next = text.read()) >= 0; ) {
        last = next;
      }
      return last == '\n' || last == '\r';
    } catch (IOException e) {
      throw BenchlineException.about(file.path(), e);
    }
  }

  private boolean has(List<String> names) {
    return column(names).isPresent();
  }

  private Optional<Column> column(List<String> names) {
    return names.stream().map(columns::get).filter(Objects::nonNull).findFirst();
  }

  /** A column is asked for by all the names that it may have. */
  public final class Row {
    private final CsvFile.Row cells;

    private Row(CsvFile.Row cells) {
      this.cells = cells;
    }

    /** Empty if there is no such column, or the cell says N/A. */
    public String text(List<String> names) {
      String text = column(names).map(column -> cells.text(column.title)).orElse("");
      return text.equalsIgnoreCase("N/A") ? "" : text;
    }

    public int step() {
      return text(STEP).isEmpty()
          ? Profile.NO_STEP
          : Math.max(Profile.NO_STEP, Ints.saturatedCast(whole(STEP)));
    }

    public long nanos(List<String> names) {
      return figure(names).stream().mapToLong(Math::round).findAny().orElse(Nanos.UNKNOWN);
    }

    private OptionalDouble figure(List<String> names) {
      if (NO_FIGURE.contains(text(names).toLowerCase(Locale.ROOT))) {
        return OptionalDouble.empty();
      }
      Column column = column(names).orElseThrow();
      return OptionalDouble.of(
          Math.rint(cells.number(column.title) * column.nanosPerUnit * 10) / 10);
    }

    /** A timestamp has more digits than a double holds. */
    private long whole(List<String> names) {
      Long exact = Longs.tryParse(text(names));
      if (exact != null) {
        return exact;
      } else if (CharMatcher.anyOf("eE").matchesAnyOf(text(names))
          && Doubles.tryParse(text(names)) != null) {
        throw cells.error(
            text(names)
                + " has lost digits, as in a spreadsheet; give the file as the profiler wrote it");
      }
      return Math.round(cells.number(column(names).orElseThrow().title));
    }
  }
}
