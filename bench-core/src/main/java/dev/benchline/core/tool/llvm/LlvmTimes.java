package dev.benchline.core.tool.llvm;

import com.google.common.base.Splitter;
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
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The tables of {@code clang -ftime-report} and {@code opt -time-passes}. */
public final class LlvmTimes implements Format<PassLog> {
  private static final String PASSES = "Pass execution timing report";
  private static final Pattern COLUMN = Pattern.compile("(?<!-)--++ ?([A-Z][\\w+ ]*\\w) ?--+");
  private static final Pattern INSTANCE = Pattern.compile(" #\\d+$");

  /** Up to LLVM 15 these have rows, which hold the time of other rows. */
  private static final Pattern WRAPPER =
      Pattern.compile(
          "ModuleInlinerWrapperPass|DevirtSCCRepeatedPass|PassManager<.*|\\w+PassAdaptor\\b.*");

  private record Table(String title, List<String> columns, List<TimingCells.Row> rows) {
    /** Columns of memory and instructions stand between the times and the name. */
    String name(TimingCells.Row row) {
      int others = Math.max(0, columns.size() - 1 - row.nanos().size());
      return Splitter.on(' ')
          .omitEmptyStrings()
          .trimResults()
          .limit(others + 1)
          .splitToStream(row.rest())
          .skip(others)
          .findAny()
          .orElse("");
    }

    OptionalDouble total() {
      return rows.stream()
          .filter(row -> name(row).equals("Total"))
          .mapToDouble(TimingCells.Row::wall)
          .findAny();
    }

    List<PassTime> times(PassTime.Kind kind) {
      // Only -time-passes-per-run numbers from 1, and so gives a row for each run.
      boolean perRun = rows.stream().anyMatch(row -> name(row).endsWith(" #1"));
      int cpu = columns.indexOf("User+System");
      List<PassTime> times = new ArrayList<>();
      for (TimingCells.Row row : rows) {
        String name = INSTANCE.matcher(name(row)).replaceFirst("");
        if (!name.isEmpty()
            && !name.equals("Total")
            && !WRAPPER.matcher(name).matches()
            && cpu < row.nanos().size()) {
          times.add(
              new PassTime(
                  name,
                  kind,
                  perRun ? OptionalLong.of(1) : OptionalLong.empty(),
                  row.wall(),
                  row.wall(),
                  OptionalDouble.of(cpu < 0 ? 0 : row.nanos().get(cpu))));
        }
      }
      return times;
    }
  }

  @Override
  public boolean recognises(InputFile file) {
    return TextLines.any(file, line -> line.contains(PASSES));
  }

  @Override
  public PassLog read(InputFile file) {
    List<PassTime> rows = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    double whole = 0;
    for (Table table : tables(file)) {
      if (table.title.contains(PASSES)) {
        rows.addAll(table.times(PassTime.Kind.PASS));
      } else if (table.title.contains("Analysis execution timing report")) {
        rows.addAll(table.times(PassTime.Kind.ANALYSIS));
      } else if (table.title.startsWith("Clang")) {
        whole += table.total().orElse(0);
      }
      if (table.total().isEmpty()) {
        warnings.add(file.path() + " is cut short, in the table \"" + table.title + '"');
      }
    }
    double passes =
        rows.stream().filter(row -> row.kind().isStep()).mapToDouble(PassTime::selfNanos).sum();
    return new PassLog("LLVM", rows, whole > 0 ? whole : passes, warnings);
  }

  private static List<Table> tables(InputFile file) {
    List<Table> tables = new ArrayList<>();
    TextLines.forEach(
        file,
        new Consumer<>() {
          private String previous = "";
          private String title = "";

          @Override
          public void accept(String line) {
            if (line.startsWith("===---")) {
              title = previous.strip();
            } else if (line.contains("--- Name ---")) {
              tables.add(
                  new Table(
                      title,
                      COLUMN.matcher(line).results().map(column -> column.group(1)).toList(),
                      new ArrayList<>()));
            } else if (!tables.isEmpty()) {
              TimingCells.Row row = TimingCells.Row.of(line);
              if (!row.nanos().isEmpty()) {
                tables.get(tables.size() - 1).rows.add(row);
              }
            }
            previous = line;
          }
        });
    return tables;
  }
}
