package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.compare.history.Housekeeping;
import dev.benchline.compare.history.MachineChoice;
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

  @Mixin HistoryFlags historyFlags;

  @Override
  public int execute(Context context) {
    Project project = historyFlags.project();
    History history = context.history(project.store());
    RunFinder finder =
        new RunFinder(new ResultInputs(), history, project.repository().orElse(null));
    if (undo) {
      new Housekeeping(history).recall(names);
      context.outputs().say("Brought back " + String.join(" ", names));
    } else {
      MachineChoice machine = historyFlags.machine(history);
      List<String> ids =
          names.stream().flatMap(name -> runs(name, finder, machine).stream()).distinct().toList();
      new Housekeeping(history).forget(ids, note);
      context.outputs().say("Forgot " + String.join(" ", ids));
    }
    return ExitCode.DONE;
  }

  private static List<String> runs(String name, RunFinder finder, MachineChoice machine) {
    List<String> ids =
        finder.recorded(name).stream().filter(machine::covers).map(RunSummary::id).toList();
    if (ids.isEmpty()) {
      throw new BenchlineException(
          name + ": no such run or revision; \"benchline history\" lists the runs");
    }
    return ids;
  }
}
