package dev.benchline.core.tool.csv;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import dev.benchline.core.file.CsvFile;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a column of dates as people and spreadsheets spell them. A time with no zone is in UTC. */
final class Dates {
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?:T|,? +)(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,]\\d+)?)?\\h*([ap]m)? *(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?)?$");
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("(\\d{1,2})[/-](\\d{1,2})[/-](\\d\\d|\\d{4})");
  private static final Pattern DECORATION =
      Pattern.compile("(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\\d)(st|nd|rd|th)\\b");
  private static final LocalDate SPREADSHEET_EPOCH = LocalDate.of(1899, 12, 30);
  private static final ImmutableList<DateTimeFormatter> SPELLINGS =
      Stream.of(
              "uuuu M d",
              "uuuuMMdd",
              "d M uuuu",
              "d M uu",
              "d MMM uuuu",
              "d MMMM uuuu",
              "d MMM uu",
              "MMM d uuuu",
              "MMMM d uuuu",
              "uuuu MMM d")
          .map(
              pattern ->
                  new DateTimeFormatterBuilder()
                      .parseCaseInsensitive()
                      .appendPattern(pattern)
                      .toFormatter(Locale.ENGLISH)
                      .withResolverStyle(ResolverStyle.STRICT))
          .collect(ImmutableList.toImmutableList());

  private final String column;
  private final Supplier<Optional<Boolean>> dayComesFirst;
  private final Map<String, Instant> known = new HashMap<>();

  Dates(CsvFile table, String column) {
    this.column = column;
    this.dayComesFirst =
        Suppliers.memoize(() -> table.search(row -> showsDayFirst(row.text(column))));
  }

  private static Optional<Boolean> showsDayFirst(String text) {
    Matcher date = DAY_AND_MONTH.matcher(text);
    boolean tells = date.lookingAt() && Math.max(number(date, 1), number(date, 2)) > 12;
    return tells ? Optional.of(number(date, 1) > 12) : Optional.empty();
  }

  Instant read(CsvFile.Row row) {
    try {
      return known.computeIfAbsent(row.text(column), text -> read(text, row));
    } catch (DateTimeException e) {
      throw row.error('"' + row.text(column) + "\" is not a date; write it as in 2026-01-31");
    }
  }

  private Instant read(String text, CsvFile.Row row) {
    if (text.matches("\\d{10}|\\d{13}")) {
      return Instant.ofEpochMilli(Long.parseLong(Strings.padEnd(text, 13, '0')));
    } else if (text.matches("\\d{5}([.,]\\d+)?")) {
      long seconds =
          Math.round(Double.parseDouble(text.replace(',', '.')) * Duration.ofDays(1).toSeconds());
      return SPREADSHEET_EPOCH.atStartOfDay().plusSeconds(seconds).toInstant(ZoneOffset.UTC);
    }
    Matcher time = TIME.matcher(text);
    if (!time.find()) {
      return day(text, row).atStartOfDay().toInstant(ZoneOffset.UTC);
    }
    int hour =
        time.group(4) == null
            ? number(time, 1)
            : number(time, 1) % 12 + (time.group(4).equalsIgnoreCase("pm") ? 12 : 0);
    return day(text.substring(0, time.start()), row)
        .atTime(hour, number(time, 2), number(time, 3))
        .atZone(ZoneId.of(requireNonNullElse(time.group(5), "Z").toUpperCase(Locale.ROOT)))
        .toInstant();
  }

  private LocalDate day(String text, CsvFile.Row row) {
    Matcher date = DAY_AND_MONTH.matcher(text);
    boolean monthFirst =
        date.matches()
            && number(date, 1) != number(date, 2)
            && !dayComesFirst
                .get()
                .orElseThrow(
                    () ->
                        row.error(
                            '"'
                                + text
                                + "\" may have the day or the month first; write it as in 2026-01-31"));
    String ordered =
        monthFirst ? date.replaceFirst("$2/$1/$3") : DECORATION.matcher(text).replaceAll("");
    String words = CharMatcher.anyOf(" ,./-").trimAndCollapseFrom(ordered, ' ');
    for (DateTimeFormatter spelling : SPELLINGS) {
      try {
        return LocalDate.parse(words, spelling);
      } catch (DateTimeParseException anotherSpelling) {
        // Try the next pattern.
      }
    }
    throw new DateTimeException(text);
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
  }
}
