package dev.benchline.core.tool.nvidia;

import dev.benchline.core.file.TextLines;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table of {@code nvcc --time}, which has a row for each program that nvcc runs. */
public final class NvccTimes implements Format<PassLog> {
  private static final Pattern ROW =
      Pattern.compile("[^,]*, ([^,]*?) *,.*, (\\d+\\.\\d+) *, ms\\s*");

  @Override
  public boolean recognises(InputFile file) {
    return file.beginning(100).matches("(?s)source file name *, phase name.*");
  }

  @Override
  public PassLog read(InputFile file) {
    List<PassTime> rows =
        TextLines.all(file).stream()
            .map(ROW::matcher)
            .filter(Matcher::matches)
            .map(
                row -> {
                  double nanos = Math.rint(Double.parseDouble(row.group(2)) * 1e6);
                  return PassTime.of(row.group(1), PassTime.Kind.STAGE, 1, nanos, nanos);
                })
            .toList();
    return new PassLog(
        "nvcc", rows, rows.stream().mapToDouble(PassTime::selfNanos).sum(), List.of());
  }
}
