package dev.benchline.cli;

import dev.benchline.app.Checkup;
import dev.benchline.app.Settings;
import dev.benchline.report.Report;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "doctor",
    header = "Say which backends work here and how noisy the machine is, or check a server.",
    footer = {"", "Example:", "  benchline doctor", "  benchline doctor benchmarks/sum.js"})
final class DoctorCommand implements Action, SettingFlags {
  @Parameters(
      paramLabel = "PATH",
      description = "Check the servers of these benchmarks against the protocol instead.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "The backend of those benchmarks. Default: by the file's extension.")
  String backend = "";

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for an answer from their servers. Default: 10.")
  Duration timeout = Duration.ofSeconds(10);

  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Consumer<Report> printer = reportFlags.printer(context);
    return context.cancellably(
        () -> {
          Checkup checkup =
              paths.isEmpty()
                  ? context.benchline().doctor()
                  : context.benchline().doctor(paths, backend, timeout);
          printer.accept(checkup.report());
          return checkup.healthy() ? ExitCode.DONE : ExitCode.BENCHMARK_FAILED;
        });
  }

  @Override
  public void applyTo(Settings settings, Context context) {
    paths.stream().findFirst().map(Path::of).ifPresent(settings::projectOf);
  }
}
