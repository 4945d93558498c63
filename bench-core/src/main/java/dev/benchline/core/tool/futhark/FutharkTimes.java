package dev.benchline.core.tool.futhark;

import dev.benchline.core.file.TextLines;
import dev.benchline.core.pass.PassLog;
import dev.benchline.core.pass.PassTime;
import dev.benchline.core.pass.TimingCells;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The log of {@code futhark -v}. The time on a line is that of the line before it. */
public final class FutharkTimes implements Format<PassLog> {
  private static final Pattern LINE = Pattern.compile("\\[ +\\+ *(\\d+\\.\\d+)\\] (.*\\S)");
  private static final String PASS = "Running pass: ";
  private static final String END = "Done.";

  @Override
  public boolean recognises(InputFile file) {
    return TextLines.any(file, LINE.asPredicate());
  }

  @Override
  public PassLog read(InputFile file) {
    List<PassTime> rows = new ArrayList<>();
    String running = END;
    for (String text : TextLines.all(file)) {
      Matcher line = LINE.matcher(text);
      if (line.find()) {
        double nanos = TimingCells.toNanos(line.group(1));
        if (!running.equals(END)) {
          rows.add(
              PassTime.of(
                  running.replaceFirst("^Running (pass:|action) ", ""),
                  running.startsWith(PASS) ? PassTime.Kind.PASS : PassTime.Kind.STAGE,
                  1,
                  nanos,
                  nanos));
        }
        running = line.group(2);
      }
    }
    return new PassLog(
        "Futhark",
        rows,
        rows.stream().mapToDouble(PassTime::selfNanos).sum(),
        running.equals(END)
            ? List.of()
            : List.of(file.path() + " is cut short, at \"" + running + '"'));
  }
}
