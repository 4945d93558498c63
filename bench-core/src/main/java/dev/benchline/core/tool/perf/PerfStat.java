package dev.benchline.core.tool.perf;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Doubles;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.importer.ImportedRun;
import dev.benchline.core.importer.Scale;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads {@code perf stat}: its text, or what {@code -x} or {@code -j} write. Several reports of one
 * command are samples.
 */
public final class PerfStat implements Format<List<Run>> {
  public static final String NAME = "perf-stat";
  private static final Pattern HEADER =
      Pattern.compile(" *Performance counter stats for '?(.*?)'?(?: \\(\\d+ runs\\))?:");
  private static final String NUMBER = "(\\d(?:[\\d.,'’\\u00a0\\u202f]| (?=\\d{3}))*+)";
  private static final Pattern SECONDS =
      Pattern.compile(" *+(\\d++[.,]\\d++) (?:\\+- \\S++ )?seconds (time elapsed|user|sys)");
  private static final Pattern COUNTER =
      Pattern.compile(" *+" + NUMBER + " ++(?:(msec|ns|Joules|MiB) ++)?([A-Za-z]\\S*+)");
  private static final Pattern SEPARATED =
      Pattern.compile(
          "(?m)^(\\d++(?:[.,]\\d++)?)([,;\\t|])(msec|ns|Joules|MiB|)\\2([A-Za-z][^,;\\t|\\n]*+)\\2(?:[\\d.,]+%\\2)?\\d++(?:\\.0)?\\2\\d++(?:[.,]\\d++)?(?:\\2|$)");

  /** What a spreadsheet adds around the cells. */
  private static final Pattern PADDING = Pattern.compile("\"|(?<=[,;]) ++|(?<! ) ++(?=[,;])");

  private static final Pattern JSON =
      Pattern.compile(
          "\\{\"counter-value\" ?: ?\"(\\d++(?:\\.\\d++)?)\", ?\"unit\" ?: ?\"(\\w*+)\", ?\"event\" ?: ?\"([^\"]++)\"");
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("'# started on 'EEE MMM ppd HH:mm:ss uuuu", Locale.ENGLISH)
          .withZone(ZoneOffset.UTC);

  @Override
  public boolean recognises(InputFile file) {
    String text = file.beginning(1 << 16);
    return text.contains("Performance counter stats for")
        || SEPARATED.matcher(PADDING.matcher(text).replaceAll("")).find()
        || JSON.matcher(text).find();
  }

  @Override
  public List<Run> read(InputFile file) {
    Reading reading = new Reading(file);
    TextLines.forEach(file, reading::take);
    reading
        .values
        .asMap()
        .forEach(
            (event, values) ->
                reading.figures.samples(event.series, event.scale, Doubles.toArray(values)));
    return reading.figures.asOneRun();
  }

  private record Event(Series series, Scale scale) {}

  private static final class Reading {
    final ImportedRun figures;
    final ListMultimap<Event, Double> values = LinkedListMultimap.create();

    /** Only the text names the command. */
    private Series command;

    Reading(InputFile file) {
      figures = new ImportedRun(file, NAME);
      command = new Series("perf stat", "", "", file.stem(), "");
    }

    void take(String line) {
      Matcher found;
      if (line.startsWith("# started on")) {
        try {
          figures.run().started(DATE.parse(line.strip(), Instant::from));
        } catch (DateTimeParseException e) {
          figures.warn("the date cannot be read: " + line);
        }
      } else if ((found = HEADER.matcher(line)).matches()) {
        command = ImportedRun.series(found.group(1), "", "");
      } else if ((found = SECONDS.matcher(line)).lookingAt()) {
        add(found.group(2), "s", Double.parseDouble(found.group(1).replace(',', '.')));
      } else if ((found = SEPARATED.matcher(PADDING.matcher(line).replaceAll(""))).lookingAt()) {
        add(found.group(4), found.group(3), Double.parseDouble(found.group(1).replace(',', '.')));
      } else if ((found = JSON.matcher(line)).lookingAt()) {
        add(found.group(3), found.group(2), Double.parseDouble(found.group(1)));
      } else if (command.variant().isEmpty()
          && (found = COUNTER.matcher(line)).lookingAt()
          && line.startsWith(" ")) {
        add(found.group(3), Strings.nullToEmpty(found.group(2)), ofAnyLocale(found.group(1)));
      }
    }

    /** A counter is whole or has two decimals, so its marks can be told in any locale. */
    private static double ofAnyLocale(String number) {
      return Double.parseDouble(CharMatcher.inRange('0', '9').retainFrom(number))
          / (number.matches(".*[.,]\\d\\d") ? 100 : 1);
    }

    private void add(String event, String unit, double value) {
      String metric =
          switch (event) {
            case "time elapsed", "duration_time" -> Series.TIME;
            case "user", "user_time" -> Series.USER_TIME;
            case "sys", "system_time" -> Series.SYSTEM_TIME;
            default -> event;
          };
      // The text gives these times again, below its counters.
      if (!(event.endsWith("_time") && command.variant().isEmpty())) {
        values.put(
            new Event(
                command.withMetric(metric),
                (unit.isEmpty() ? Scale.COUNT : Scale.of(unit)).noisy()),
            value);
      }
    }
  }
}
