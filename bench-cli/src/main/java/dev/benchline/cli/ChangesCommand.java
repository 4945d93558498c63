package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.change.BranchHistory;
import dev.benchline.compare.change.Changes;
import dev.benchline.compare.change.Step;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.MachineChoice;
import dev.benchline.core.Glob;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.Ruling;
import dev.benchline.report.Report;
import dev.benchline.report.view.ChangesView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
  @Mixin HistoryFlags historyFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Project project = historyFlags.project();
    Consumer<Report> printer = reportFlags.printer(context, project);
    History history = context.history(project.store());
    MachineChoice machine = historyFlags.machine(history);
    BranchHistory found = branchFlags.read(history, project, machine);
    if (accepted != null) {
      found = ruled(found, Ruling.ACCEPT, accepted, project);
    }
    if (reopened != null) {
      found = ruled(found, Ruling.REOPEN, reopened, project);
    }
    Changes changes = found.changes();
    Map<String, String> subjects =
        project.subjects(changes.steps().stream().map(step -> changes.stops().get(step.to())));
    List<String> warnings = new ArrayList<>(found.warnings());
    if (found.trends().isEmpty()) {
      machine.doubt().ifPresent(warnings::add);
    }
    printer.accept(
        new ChangesView(changes, found.trends(), subjects).of(this::isWanted, all, warnings));
    return ExitCode.DONE;
  }

  private boolean isWanted(Step step) {
    Series series = step.key().series();
    return benchmarks.isEmpty()
        || benchmarks.stream()
            .map(Glob::new)
            .anyMatch(glob -> glob.matches(series.benchmark()) || glob.matches(series.program()));
  }

  private BranchHistory ruled(BranchHistory found, String kind, String typed, Project project) {
    // The end of a range, so that a title can be pasted.
    String name = typed.contains("..") ? typed.substring(typed.lastIndexOf("..") + 2) : typed;
    return found.ruled(
        kind, List.of(name, project.revision(name)), this::isWanted, note, project.store());
  }
}
