package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.RunFinder;
import dev.benchline.core.result.ResultFiles;
import dev.benchline.core.result.Run;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag of the commands that read results files. */
final class InputFlags {
  @Option(
      names = "--from",
      paramLabel = "NAME",
      description = "Read files as this format, instead of recognising it.")
  @Nullable String format;

  List<Run> read(Context context, Path file) {
    ResultFiles files = context.get(ResultFiles.class);
    return format == null ? files.read(file) : files.read(file, format);
  }

  RunFinder finder(Context context, Project project) {
    return new RunFinder(
        file -> read(context, file),
        context.history(project.store()),
        project.repository().orElse(null));
  }
}
