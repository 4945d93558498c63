package dev.benchline.core.pass;

import com.google.common.base.CharMatcher;
import dev.benchline.core.Internal;
import dev.benchline.core.file.TextLines;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The summary of XLA's {@code CompilationStats}, which {@link PassStatistics} also writes. */
@Internal
public final class StatisticsSummary implements Format<PassLog> {
  private static final String HEADER = "Pass name, num runs, time (ms)";
  private static final Pattern LOG_PREFIX = Pattern.compile("^.{0,200}?\\.\\w+:\\d+\\] ");
  private static final Pattern ROW =
      Pattern.compile("(.+), (\\d{1,18}), (\\d+(?:\\.\\d+)?(?:e[+-]?\\d{1,2})?)\\s*");

  /** Self times, so that the rows add up to the total. */
  static String write(List<PassTime> passes) {
    StringBuilder text =
        new StringBuilder("Total runtime (ms) of passes: ")
            .append(millis(passes.stream().mapToDouble(PassTime::selfNanos).sum()))
            .append('\n')
            .append(HEADER)
            .append('\n');
    for (PassTime pass : passes) {
      text.append(CharMatcher.javaIsoControl().replaceFrom(pass.name(), ' '))
          .append(", ")
          .append(pass.runs().orElse(0))
          .append(", ")
          .append(millis(pass.selfNanos()))
          .append('\n');
    }
    return text.toString();
  }

  private static String millis(double nanos) {
    return new BigDecimal(nanos / 1e6, new MathContext(6)).stripTrailingZeros().toPlainString();
  }

  @Override
  public boolean recognises(InputFile file) {
    return TextLines.any(file, line -> line.contains(HEADER));
  }

  @Override
  public PassLog read(InputFile file) {
    List<PassTime> rows = new ArrayList<>();
    boolean belowHeader = false;
    for (String line : TextLines.all(file)) {
      belowHeader |= line.contains(HEADER);
      Matcher row = ROW.matcher(LOG_PREFIX.matcher(line).replaceFirst(""));
      if (belowHeader && row.matches()) {
        double nanos = Math.rint(Double.parseDouble(row.group(3)) * 1e6);
        rows.add(
            PassTime.of(
                row.group(1).strip(),
                PassTime.Kind.PASS,
                Long.parseLong(row.group(2)),
                nanos,
                nanos));
      }
    }
    return new PassLog(
        "CompilationStats", rows, rows.stream().mapToDouble(PassTime::selfNanos).sum(), List.of());
  }
}
