package dev.benchline.cli;

import dev.benchline.app.Archive;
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
    Archive history = context.benchline().history();
    if (undo) {
      history.recall(names);
      context.outputs().say("Brought back " + String.join(" ", names));
    } else {
      context.outputs().say("Forgot " + String.join(" ", history.forget(names, note)));
    }
    return ExitCode.DONE;
  }
}
