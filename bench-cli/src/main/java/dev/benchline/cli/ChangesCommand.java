package dev.benchline.cli;

import static java.util.stream.Collectors.toSet;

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
import dev.benchline.core.Glob;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.Ruling;
import dev.benchline.report.Report;
import dev.benchline.report.view.ChangesView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "changes",
    header = "Find the steps in history: where a series moved to a new level.",
    footer = {
      "",
      "Example:",
      "  benchline changes",
      "  benchline changes --accept 3f2a9c1 --note \"bounds checks are now on\""
    })
final class ChangesCommand implements Action {
  @Parameters(paramLabel = "BENCHMARK", description = "Only these; * stands for any text.")
  List<String> benchmarks = new ArrayList<>();

  @Option(names = "--all", description = "List every step, the accepted ones too.")
  boolean all;

  @Option(
      names = "--accept",
      paramLabel = "REV",
      description = "Stop raising the steps at this revision.")
  @Nullable String accepted;

  @Option(names = "--note", paramLabel = "TEXT", description = "Why; it is kept with the decision.")
  String note = "";

  @Option(
      names = "--reopen",
      paramLabel = "REV",
      description = "Raise the steps at this revision again.")
  @Nullable String reopened;

  @Mixin BranchFlags branchFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project(List.of());
    Consumer<Report> printer = reportFlags.printer(context, project);
    History history = context.history(project.store());
    MainLine line = branchFlags.mainLine(history, project);
    List<Trend> trends = history.trends(line.stops(), project.config().renames());
    List<Step> steps =
        new StepFinder(new Thresholds(project.config().thresholds())).find(trends, line.stops());
    Changes found = new Changes(line.stops(), steps, List.of());
    if (accepted != null) {
      decide(Ruling.ACCEPT, accepted, found, project);
    }
    if (reopened != null) {
      decide(Ruling.REOPEN, reopened, found, project);
    }

    Changes changes = new Changes(line.stops(), steps, project.store().rulings());
    Set<String> commits =
        steps.stream()
            .map(step -> line.stops().get(step.to()))
            .filter(Stop::isCommit)
            .map(Stop::revision)
            .collect(toSet());
    Map<String, String> subjects =
        project.repository().map(repository -> repository.subjects(commits)).orElse(Map.of());
    printer.accept(
        new ChangesView(changes, trends, subjects).of(this::isWanted, all, line.warnings()));
    return ExitCode.DONE;
  }

  private boolean isWanted(Step step) {
    Series series = step.key().series();
    return (projectFlags.machine == null || step.key().machine().equals(projectFlags.machine))
        && (benchmarks.isEmpty()
            || benchmarks.stream()
                .map(Glob::new)
                .anyMatch(
                    glob -> glob.matches(series.benchmark()) || glob.matches(series.program())));
  }

  private void decide(String kind, String typed, Changes changes, Project project) {
    // The end of a range, so that a title can be pasted.
    String name = typed.contains("..") ? typed.substring(typed.lastIndexOf("..") + 2) : typed;
    String commit =
        project.repository().flatMap(repository -> repository.commit(name)).orElse(name);
    List<String> revisions =
        changes.stops().stream()
            .filter(
                stop ->
                    stop.revision().equals(commit)
                        || stop.revision().equals(name)
                        || (stop.isCommit()
                            && name.length() >= 4
                            && stop.revision().startsWith(name)))
            .map(Stop::revision)
            .toList();
    List<String> series =
        revisions.size() != 1
            ? List.of()
            : changes.at(revisions.get(0)).stream()
                .filter(this::isWanted)
                .map(step -> step.key().id())
                .toList();
    if (series.isEmpty()) {
      throw new BenchlineException(
          typed
              + ": "
              + (revisions.size() > 1
                  ? "several revisions start so"
                  : "there is no step at this revision")
              + "; \"benchline changes --all\" lists the steps");
    }
    project.store().decide(kind, series, revisions.get(0), note);
  }
}
