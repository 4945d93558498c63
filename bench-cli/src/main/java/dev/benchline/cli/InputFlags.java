package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.RunFinder;
import dev.benchline.core.Glob;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.ResultInputs;
import dev.benchline.core.result.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flag of the commands that read results files. */
final class InputFlags {
  @Mixin FromFlag from = new FromFlag();

  @Option(
      names = "--higher-is-better",
      paramLabel = "NAME",
      description =
          "A benchmark, metric or unit in which more is better, where a file does not say; * stands for any text.")
  List<String> higherIsBetter = new ArrayList<>();

  /** The runs of files, folders and wildcards. If one cannot be read, none is returned. */
  List<Run> readAll(Context context, Project project, List<String> typed) {
    return inputs(context, project).read(typed);
  }

  ResultInputs inputs(Context context, Project project) {
    return new ResultInputs(
        context.get(ResultFiles.class),
        from.format,
        Stream.concat(higherIsBetter.stream(), project.config().higherIsBetter().stream())
            .map(Glob::new)
            .toList());
  }

  RunFinder finder(Context context, Project project) {
    return new RunFinder(
        inputs(context, project),
        context.history(project.store()),
        project.repository().orElse(null));
  }
}
