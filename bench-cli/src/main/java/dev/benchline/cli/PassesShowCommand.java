package dev.benchline.cli;

import dev.benchline.compare.pass.PassEffects;
import dev.benchline.report.pass.PassEffectsView;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "show",
    header = "List the passes of a compile, with what each changed.",
    footer = {
      "",
      "Example:",
      "  clang -O2 -c kern.c -mllvm -print-changed 2> kern.log",
      "  benchline passes show kern.log --output passes.html"
    })
final class PassesShowCommand implements Action {
  @Parameters(
      paramLabel = "DUMP",
      description = "A log or folder with the IR after each pass, or a capture.")
  Path dump;

  @Option(names = "--all", description = "Also list the passes that changed nothing.")
  boolean all;

  @Mixin DumpFlags dumpFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    reportFlags
        .printer(context)
        .accept(
            PassEffectsView.of(
                PassEffects.of(dumpFlags.read(context, dump), dumpFlags.strict), all));
    return ExitCode.DONE;
  }
}
