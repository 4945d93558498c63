package dev.benchline.cli;

import dev.benchline.app.Archive;
import dev.benchline.core.Words;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "site",
    header = "Write history as a site of plain files, for a browser or any static host.",
    footer = {"", "Example:", "  benchline site public"})
final class SiteCommand implements Action {
  @Parameters(
      paramLabel = "DIR",
      description = "Where to write it. Files that are not the site's are left alone.")
  Path folder;

  @Option(
      names = "--samples",
      converter = FlagValues.NotNegative.class,
      paramLabel = "N",
      description =
          "Include the samples of the newest N revisions. Default: as many as hold 250,000 results.")
  @Nullable Integer sampledRevisions;

  @Mixin UncommittedFlag uncommitted;
  @Mixin BranchFlags branchFlags;
  @Mixin HistoryFlags historyFlags;

  @Override
  public int execute(Context context) {
    Archive.Site site =
        context.benchline().history().site(folder, sampledRevisions, uncommitted.included);
    context
        .outputs()
        .say(
            site.series()
                + " series over "
                + Words.count(site.revisions(), "revision")
                + ": "
                + site.index().toUri());
    return ExitCode.DONE;
  }
}
