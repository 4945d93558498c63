package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.change.Changes;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.change.StepFinder;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.MainLine;
import dev.benchline.compare.history.Stop;
import dev.benchline.compare.history.Trend;
import dev.benchline.compare.verdict.Thresholds;
import dev.benchline.core.BenchlineException;
import dev.benchline.report.Quantities;
import dev.benchline.report.site.SiteContent;
import dev.benchline.report.site.SiteWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
      paramLabel = "N",
      description =
          "Include the samples of the newest N revisions. Default: as many as hold 250,000 results.")
  @Nullable Integer sampledRevisions;

  @Mixin BranchFlags branchFlags;
  @Mixin ProjectFlags projectFlags;

  @Override
  public int execute(Context context) {
    if (sampledRevisions != null && sampledRevisions < 0) {
      throw new BenchlineException("--samples must be at least 0");
    }
    Project project = projectFlags.project(List.of());
    SiteWriter writer = new SiteWriter(folder, project.config().site(), context.outputs()::warn);
    History history = context.history(project.store());
    MainLine line = branchFlags.mainLine(history, project);
    line.warnings().forEach(context.outputs()::warn);
    List<Trend> trends = ofChosenMachine(history.trends(line.stops(), project.config().renames()));
    List<Step> steps =
        new StepFinder(new Thresholds(project.config().thresholds())).find(trends, line.stops());
    List<String> commits =
        line.stops().stream().filter(Stop::isCommit).map(Stop::revision).toList();
    Path index =
        writer.write(
            new SiteContent(
                project.store(),
                trends,
                new Changes(line.stops(), steps, project.store().rulings()),
                project
                    .repository()
                    .map(repository -> repository.subjects(commits))
                    .orElse(Map.of()),
                project.config().renames(),
                line.warnings()),
            sampledRevisions);
    String summary =
        "%s series over %s: %s\n"
            .formatted(
                trends.size(), Quantities.count(line.stops().size(), "revision"), index.toUri());
    ReportFlags.print(out -> out.write(summary.getBytes(UTF_8)), context.outputs());
    return ExitCode.DONE;
  }

  private List<Trend> ofChosenMachine(List<Trend> all) {
    String machine = projectFlags.machine;
    List<Trend> chosen =
        all.stream()
            .filter(trend -> machine == null || trend.key().machine().equals(machine))
            .toList();
    if (chosen.isEmpty() && !all.isEmpty()) {
      throw new BenchlineException(
          "no results of the machine \""
              + machine
              + "\"; history has "
              + all.stream()
                  .map(trend -> '"' + trend.key().machine() + '"')
                  .distinct()
                  .sorted()
                  .collect(joining(", ")));
    }
    return chosen;
  }
}
