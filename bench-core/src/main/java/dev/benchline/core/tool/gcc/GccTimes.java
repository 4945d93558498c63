package dev.benchline.core.tool.gcc;

import dev.benchline.core.file.TextLines;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import dev.benchline.core.pass.TimingCells;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table of {@code gcc -ftime-report}. From gcc 15 it has wall time alone. */
public final class GccTimes implements Format<PassLog> {
  private static final Pattern ROW = Pattern.compile("^ (\\S.{0,80}?) *: +(\\d+\\.\\d\\d .*)");
  private static final Pattern TIME = Pattern.compile("(?<!\\d)\\d++\\.\\d\\d\\b");

  /** Rows whose time is also in other rows. gcc does not mark the last two. */
  private static final Pattern OVERLAPPING =
      Pattern.compile("phase .*|\\|.*|`-.*|callgraph functions expansion|callgraph ipa passes");

  @Override
  public boolean recognises(InputFile file) {
    return TextLines.any(
        file,
        line -> line.startsWith("Time variable") || line.startsWith("Execution times (seconds)"));
  }

  @Override
  public PassLog read(InputFile file) {
    List<PassTime> rows = new ArrayList<>();
    double whole = 0;
    boolean ended = false;
    for (String line : TextLines.all(file)) {
      Matcher row = ROW.matcher(line);
      if (!row.find()) {
        continue;
      }
      double[] times =
          TIME.matcher(row.group(2))
              .results()
              .mapToDouble(time -> TimingCells.toNanos(time.group()))
              .toArray();
      double wall = times[times.length - 1];
      ended = row.group(1).equals("TOTAL");
      if (ended) {
        whole += wall;
      } else if (!OVERLAPPING.matcher(row.group(1)).matches()) {
        rows.add(
            new PassTime(
                row.group(1),
                PassTime.Kind.PASS,
                OptionalLong.empty(),
                wall,
                wall,
                times.length == 3
                    ? OptionalDouble.of(times[0] + times[1])
                    : OptionalDouble.empty()));
      }
    }
    return new PassLog(
        "gcc",
        rows,
        ended ? whole : rows.stream().mapToDouble(PassTime::selfNanos).sum(),
        ended ? List.of() : List.of(file.path() + " is cut short, before its TOTAL"));
  }
}
