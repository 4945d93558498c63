package dev.benchline.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "record",
    header = "Put run files, ab results, or another tool's results into history.",
    footer = {
      "",
      "Example:",
      "  benchline record futhark-bench.json --revision v1.2 --machine gpu-box"
    })
final class RecordCommand implements Action {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "Files, folders and wildcards. Shards are joined. If any cannot be read, none is stored.")
  List<String> files;

  @Mixin RevisionFlags revisionFlags;
  @Mixin InputFlags inputFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    reportFlags
        .printer(context)
        .accept(context.benchline().record(files, revisionFlags.attribution()));
    return ExitCode.DONE;
  }
}
