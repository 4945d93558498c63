package dev.benchline.cli;

import dev.benchline.cli.config.Project;
import dev.benchline.compare.ab.NoiseSurvey;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Diagnosis;
import dev.benchline.report.Report;
import dev.benchline.report.view.DoctorView;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.doctor.Doctor;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
    name = "doctor",
    header = "Say which backends work here and how noisy the machine is, or check a server.",
    footer = {"", "Example:", "  benchline doctor", "  benchline doctor benchmarks/sum.js"})
final class DoctorCommand implements Action {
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
    Project project = projectFlags.project(paths);
    Consumer<Report> printer = reportFlags.printer(context);
    Runner runner = context.runner(project, context.outputs().progress(false));
    return Interrupts.guard(
        runner::cancel,
        () ->
            paths.isEmpty()
                ? machine(
                    new Doctor(
                        runner, context.get(Backends.class).withFirst(project.config().backends())),
                    project,
                    printer)
                : servers(
                    new Doctor(
                        runner, context.get(Backends.class).withFirst(project.config().backends())),
                    project,
                    printer));
  }

  private static int machine(Doctor doctor, Project project, Consumer<Report> printer) {
    List<Diagnosis> backends = doctor.backends();
    List<NoiseSurvey> noise = List.of();
    List<String> warnings = List.of();
    try {
      noise = doctor.withEqualSides(NoiseSurvey::of);
    } catch (BenchlineException e) {
      warnings = List.of("the noise could not be measured: " + e.getMessage());
    }
    printer.accept(DoctorView.ofMachine(project.machineName(), backends, noise, warnings));
    return ExitCode.DONE;
  }

  private int servers(Doctor doctor, Project project, Consumer<Report> printer) {
    Suite suite = new Suite(paths).root(project.root()).timeout(timeout);
    project.config().references().forEach(suite::reference);
    Map<String, List<Diagnosis>> findings =
        doctor.servers(suite, Variant.PLAIN.withBackend(backend));
    printer.accept(DoctorView.ofServers(findings));
    return findings.values().stream().flatMap(List::stream).allMatch(Diagnosis::ok)
        ? ExitCode.DONE
        : ExitCode.BENCHMARK_FAILED;
  }
}
