package dev.benchline.core.file;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.plugin.InputFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A table as programs and spreadsheets save it: with any common separator, a title above the
 * header, empty rows, and either decimal mark. Columns are asked for in lower case. Rows are
 * streamed.
 */
@Internal
public final class CsvFile {
  private static final String SEPARATORS = ",;\t|";
  private static final int MAX_LINES_ABOVE_HEADER = 200;
  private static final int MAX_CHARACTERS_ABOVE_HEADER = 1 << 18;
  private static final CsvFactory FACTORY =
      CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

  private final InputFile file;
  private final char separator;
  private final int headerLine;
  private final List<String> titles;
  private final List<String> columns;
  private final Map<String, Optional<DecimalMark>> marks = new HashMap<>();
  private final Supplier<Optional<Row>> totals = Suppliers.memoize(() -> TotalsRow.of(this));

  private CsvFile(InputFile file, char separator, int headerLine, List<String> titles) {
    this.file = file;
    this.separator = separator;
    this.headerLine = headerLine;
    this.titles = titles;
    this.columns = titles.stream().map(title -> title.toLowerCase(Locale.ROOT)).toList();
  }

  /** The table whose header is the first line that {@code isHeader} accepts. Never fails. */
  public static Optional<CsvFile> find(InputFile file, Predicate<List<String>> isHeader) {
    List<String> lines =
        file.beginning(MAX_CHARACTERS_ABOVE_HEADER).lines().limit(MAX_LINES_ABOVE_HEADER).toList();
    return IntStream.range(0, lines.size())
        .boxed()
        .flatMap(i -> headedBy(file, lines.get(i), i + 1, isHeader).stream())
        .findFirst();
  }

  /**
   * Every such table of a file that holds several. Only lines with {@code sign} in them are tried.
   */
  public static List<CsvFile> findAll(
      InputFile file, String sign, Predicate<List<String>> isHeader) {
    List<CsvFile> tables = new ArrayList<>();
    AtomicInteger count = new AtomicInteger();
    TextLines.forEach(
        file,
        line -> {
          count.incrementAndGet();
          if (line.toLowerCase(Locale.ROOT).contains(sign)) {
            headedBy(file, line, count.get(), isHeader).ifPresent(tables::add);
          }
        });
    return tables;
  }

  private static Optional<CsvFile> headedBy(
      InputFile file, String line, int number, Predicate<List<String>> isHeader) {
    for (char separator : Lists.charactersOf(SEPARATORS)) {
      try (CsvParser parser = parser(new StringReader(line), separator)) {
        CsvFile table = new CsvFile(file, separator, number, nextCells(parser));
        if (isHeader.test(table.columns)) {
          return Optional.of(table);
        }
      } catch (IOException notCsv) {
        // Free text above the header may hold a stray quote.
      }
    }
    return Optional.empty();
  }

  /** The table that has all these columns, or else an error. */
  public static CsvFile require(InputFile file, List<String> wanted) {
    return find(file, columns -> columns.containsAll(wanted))
        .orElseThrow(
            () ->
                new BenchlineException(
                    file.path() + ": no header with the columns " + String.join(", ", wanted)));
  }

  public char separator() {
    return separator;
  }

  /** The header's cells, in lower case. */
  public List<String> columns() {
    return columns;
  }

  /** The header's cells as they were written. */
  public List<String> titles() {
    return titles;
  }

  /** The cells of any one line of its file; none if that is no row. */
  public List<String> cellsOf(String line) {
    try (CsvParser parser = parser(new StringReader(line), separator)) {
      return nextCells(parser);
    } catch (IOException strayQuote) {
      return List.of();
    }
  }

  /** Infers one decimal mark for all these columns. */
  public void shareDecimalMark(List<String> numeric) {
    Optional<DecimalMark> mark =
        search(
            row ->
                numeric.stream()
                    .flatMap(column -> DecimalMark.shownBy(row.text(column)).stream())
                    .findFirst());
    numeric.forEach(column -> marks.put(column, mark));
  }

  /** Visits the rows that hold anything, except for the repeated headers of concatenated files. */
  public void forEach(Consumer<Row> action) {
    search(
        row -> {
          action.accept(row);
          return Optional.empty();
        });
  }

  /** The same, without a final row of totals. */
  public void forEachButTotals(Consumer<Row> action) {
    forEach(
        row -> {
          if (!row.isTotals()) {
            action.accept(row);
          }
        });
  }

  /** The first thing that {@code wanted} finds in a row. */
  @CanIgnoreReturnValue
  public <T> Optional<T> search(Function<Row, Optional<T>> wanted) {
    return search(wanted, false);
  }

  /** The same, but a repeat of the header is a row too if {@code withHeaders}. */
  @CanIgnoreReturnValue
  public <T> Optional<T> search(Function<Row, Optional<T>> wanted, boolean withHeaders) {
    int line = headerLine;
    try (BufferedReader text = file.text()) {
      for (int i = 0; i < headerLine; i++) {
        text.readLine();
      }
      CsvParser parser = parser(text, separator);
      while (true) {
        line = headerLine + parser.currentLocation().getLineNr();
        List<String> cells = nextCells(parser);
        if (cells.isEmpty()) {
          return Optional.empty();
        } else if ((withHeaders || !cells.equals(titles))
            && !cells.stream().allMatch(String::isEmpty)) {
          Optional<T> found = wanted.apply(new Row(line, cells));
          if (found.isPresent()) {
            return found;
          }
        }
      }
    } catch (JacksonException e) {
      throw new BenchlineException(
          file.path()
              + ":"
              + line
              + ": a quote is not closed, or text follows it; is the file cut short?",
          e);
    } catch (IOException e) {
      throw BenchlineException.about(file.path(), e);
    }
  }

  private static CsvParser parser(Reader text, char separator) throws IOException {
    CsvParser parser = FACTORY.createParser(text);
    parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
    return parser;
  }

  /** Empty at the end of the file. */
  private static List<String> nextCells(CsvParser parser) throws IOException {
    List<String> cells = new ArrayList<>();
    if (parser.nextToken() != null) {
      while (parser.nextToken() == JsonToken.VALUE_STRING) {
        cells.add(CharMatcher.whitespace().trimFrom(parser.getText()));
      }
    }
    return cells;
  }

  /** A column's first unambiguous number decides its decimal mark. */
  private Optional<DecimalMark> markOf(String column) {
    return marks.computeIfAbsent(
        column, unused -> search(row -> DecimalMark.shownBy(row.text(column))));
  }

  /** One row below the header. */
  public final class Row {
    private final int line;
    private final List<String> cells;

    private Row(int line, List<String> cells) {
      this.line = line;
      this.cells = cells;
    }

    /** Trimmed; empty if the table has no such column, or the row ends before it. */
    public String text(String column) {
      int position = columns.indexOf(column);
      return position < 0 || position >= cells.size() ? "" : cells.get(position);
    }

    /** How many cells the row has, empty ones included. */
    public int cellCount() {
      return cells.size();
    }

    /** How many cells the row has, up to the last that holds anything. */
    public int width() {
      int width = cells.size();
      while (cells.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }

    /** Whether this is a row of sums, which a spreadsheet's user added below the others. */
    public boolean isTotals() {
      return TotalsRow.isLabel(cells.get(0))
          && totals.get().filter(row -> row.line == line).isPresent();
    }

    /** Empty unless it is a number. */
    public OptionalDouble figure(String column) {
      return text(column).isEmpty()
          ? OptionalDouble.empty()
          : markOf(column).orElse(DecimalMark.POINT).read(text(column));
    }

    /** A finite number, or else an error with this row's line. */
    public double number(String column) {
      String text = text(column);
      if (text.isEmpty()) {
        throw error('"' + column + "\" is empty");
      }
      double value =
          markOf(column).orElseGet(() -> usualMark(column, text)).read(text).orElse(Double.NaN);
      if (!Double.isFinite(value)) {
        throw error(
            '"'
                + column
                + "\" is \""
                + text
                + "\", which "
                + (DecimalMark.shownBy(text).isPresent() && !Double.isInfinite(value)
                    ? "has another decimal mark than the rows above; use one"
                    : "is not a number"));
      }
      return value;
    }

    /** Spreadsheets turn to semicolons where the comma is the decimal mark. */
    private DecimalMark usualMark(String column, String text) {
      boolean commas = separator == ';';
      if (text.contains(commas ? "." : ",") && DecimalMark.POINT.read(text).isPresent()) {
        throw error(
            '"'
                + column
                + "\" is \""
                + text
                + "\", which may be a fraction or thousands; "
                + "write it without grouping, or with a fourth decimal place");
      }
      return commas ? DecimalMark.COMMA : DecimalMark.POINT;
    }

    /** The file and the line. */
    public String position() {
      return file.path() + ":" + line;
    }

    public BenchlineException error(String problem) {
      return new BenchlineException(position() + ": " + problem);
    }
  }

  /** The two ways in which spreadsheets write a number. */
  private enum DecimalMark {
    POINT(".", ","),
    COMMA(",", ".");

    private static final String OTHER_GROUPING = " '’\u00a0\u202f";

    private final char mark;
    private final CharMatcher grouping;
    private final Pattern number;

    DecimalMark(String mark, String thousands) {
      this.mark = mark.charAt(0);
      this.grouping = CharMatcher.anyOf(thousands + OTHER_GROUPING);
      this.number =
          Pattern.compile(
              "[+-]?(?=[%1$s]?\\d)([1-9]\\d{0,2}([%2$s]\\d{2,3}){0,9}[%2$s]\\d{3}|\\d*)([%1$s]\\d*)?([eE][+-]?\\d+)?"
                  .formatted(mark, thousands + OTHER_GROUPING));
    }

    OptionalDouble read(String text) {
      String plain = text.replace('−', '-');
      return number.matcher(plain).matches()
          ? OptionalDouble.of(Double.parseDouble(grouping.removeFrom(plain).replace(mark, '.')))
          : OptionalDouble.empty();
    }

    /** The only mark under which {@code text} is a number, if there is just one. */
    static Optional<DecimalMark> shownBy(String text) {
      boolean point = POINT.read(text).isPresent();
      return point == COMMA.read(text).isPresent()
          ? Optional.empty()
          : Optional.of(point ? POINT : COMMA);
    }
  }
}
