package dev.benchline.cli;

import dev.benchline.app.Benchline;
import dev.benchline.app.Checkup;
import dev.benchline.app.RunRequest;
import dev.benchline.app.Settings;
import dev.benchline.core.BenchlineException;
import dev.benchline.report.Report;
import dev.benchline.runner.backend.Variant;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "doctor",
    header =
        "Say which backends work here and how noisy the machine is, or check a server or a harness.",
    footer = {
      "",
      "Example:",
      "  benchline doctor",
      "  benchline doctor benchmarks/sum.js",
      "  benchline doctor --cross-check"
    })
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

  @ArgGroup(exclusive = false)
  @Nullable CrossCheckFlags crossCheck;

  static final class CrossCheckFlags {
    @Option(
        names = "--cross-check",
        required = true,
        description =
            "Run the project's own benchmark command, and set its times beside Benchline's.")
    boolean wanted;

    @Option(
        names = "--harness",
        paramLabel = "NAME",
        description = "Check this harness, whatever else the project has.")
    @Nullable String harness;

    @Option(
        names = "--filter",
        paramLabel = "REGEX",
        description = "Check only the benchmarks in whose name this is found.")
    @Nullable Pattern filter;

    @Option(
        names = "--compiler",
        paramLabel = "PROGRAM",
        description = "The compiler or interpreter of both runs.")
    String compiler = "";

    @Option(
        names = {"-p", "--pass-option"},
        paramLabel = "OPTION",
        description = "Give this option to the harness, in both runs.")
    List<String> options = new ArrayList<>();

    RunRequest request() {
      return new RunRequest()
          .harness(harness)
          .common(Variant.PLAIN.withCompiler(compiler).withServerOptions(options))
          .suite(suite -> Optional.ofNullable(filter).ifPresent(suite::filter));
    }
  }

  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Consumer<Report> printer = reportFlags.printer(context);
    return context.cancellably(
        () -> {
          Checkup checkup = examine(context.benchline());
          printer.accept(checkup.report());
          return checkup.healthy() ? ExitCode.DONE : ExitCode.BENCHMARK_FAILED;
        });
  }

  private Checkup examine(Benchline benchline) {
    if (crossCheck == null) {
      return paths.isEmpty() ? benchline.doctor() : benchline.doctor(paths, backend, timeout);
    } else if (!paths.isEmpty()) {
      throw new BenchlineException(
          "--cross-check takes the whole project; pick some of its benchmarks with --filter");
    }
    return benchline.crossCheck(crossCheck.request());
  }

  @Override
  public void applyTo(Settings settings, Context context) {
    if (crossCheck != null) {
      settings.progress(context.outputs().progress(false));
    }
    paths.stream().findFirst().map(Path::of).ifPresent(settings::projectOf);
  }
}
