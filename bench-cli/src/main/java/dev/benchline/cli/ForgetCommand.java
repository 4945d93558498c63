package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.Housekeeping;
import dev.benchline.compare.history.RunFinder;
import dev.benchline.compare.history.RunSummary;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.ResultInputs;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "forget",
    header = "Leave runs out of history. Their files stay, so it can be undone.",
    footer = {"", "Example:", "  benchline forget 3f2a9c1 --note \"measured during a backup\""})
final class ForgetCommand implements Action {
  @Parameters(
      arity = "1..*",
      paramLabel = "RUN|REV",
      description = "A run's id, or a revision for all its runs.")
  List<String> names;

  @Option(names = "--note", paramLabel = "TEXT", description = "Why; it is kept with the decision.")
  String note = "";

  @Option(names = "--undo", description = "Bring back the forgotten runs with these ids.")
  boolean undo;

  @Mixin ProjectFlags projectFlags;

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project(List.of());
    History history = context.history(project.store());
    RunFinder finder =
        new RunFinder(new ResultInputs(), history, project.repository().orElse(null));
    List<String> ids =
        undo
            ? names
            : names.stream().flatMap(name -> runs(name, finder).stream()).distinct().toList();
    if (undo) {
      new Housekeeping(history).recall(ids);
    } else {
      new Housekeeping(history).forget(ids, note);
    }
    context
        .outputs()
        .messages()
        .println((undo ? "Brought back " : "Forgot ") + String.join(" ", ids));
    return ExitCode.DONE;
  }

  private List<String> runs(String name, RunFinder finder) {
    List<String> ids =
        finder.recorded(name).stream()
            .filter(
                run -> projectFlags.machine == null || run.machine().equals(projectFlags.machine))
            .map(RunSummary::id)
            .toList();
    if (ids.isEmpty()) {
      throw new BenchlineException(
          name + ": no such run or revision; \"benchline history\" lists the runs");
    }
    return ids;
  }
}
