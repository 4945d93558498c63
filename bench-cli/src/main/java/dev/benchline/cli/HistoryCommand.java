package dev.benchline.cli;

import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "history",
    header = "List the recorded runs, newest first, and each series' recent course.",
    footer = {"", "Example:", "  benchline history --limit 5"})
final class HistoryCommand implements Action {
  @Option(
      names = "--limit",
      converter = FlagValues.Positive.class,
      paramLabel = "N",
      description = "List at most this many runs. Default: all.")
  int limit = Integer.MAX_VALUE;

  @Mixin BranchFlags branchFlags;
  @Mixin HistoryFlags historyFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    reportFlags.printer(context).accept(context.benchline().history().list(limit));
    return ExitCode.DONE;
  }
}
