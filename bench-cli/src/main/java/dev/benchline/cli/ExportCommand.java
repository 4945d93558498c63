package dev.benchline.cli;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Words;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "export",
    header = "Write all measurements, with their samples, to one Parquet or CSV file.",
    footer = {"", "Example:", "  benchline export history.parquet"})
final class ExportCommand implements Action {
  @Parameters(paramLabel = "FILE", description = "Its name ends in .parquet, .csv or .csv.gz.")
  Path file;

  @Mixin HistoryFlags historyFlags;

  @Override
  public int execute(Context context) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    if (Stream.of(".parquet", ".csv", ".csv.gz").noneMatch(name::endsWith)) {
      throw new BenchlineException(file + ": the name must end in .parquet, .csv or .csv.gz");
    }
    Path target = context.outputFiles().named(file).target();
    long rows = context.benchline().history().export(target, name.endsWith(".parquet"));
    context.outputs().say("Wrote " + Words.count(rows, "measurement") + " to " + file);
    return ExitCode.DONE;
  }
}
