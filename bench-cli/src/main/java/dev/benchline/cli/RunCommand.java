package dev.benchline.cli;

import com.google.common.collect.Comparators;
import dev.benchline.cli.config.Project;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunFile;
import dev.benchline.report.Report;
import dev.benchline.report.export.FutharkBenchFile;
import dev.benchline.report.view.RunView;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.measure.RunOptions;
import dev.benchline.runner.measure.RunResult;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "run",
    header = "Build, measure, check and record benchmarks.",
    footer = {
      "",
      "Example:",
      "  benchline run docs/examples/futhark --backend multicore --save new.json"
    })
final class RunCommand implements Action {
  @Mixin SuiteFlags suiteFlags;

  @Option(
      names = {"-r", "--runs"},
      paramLabel = "N",
      description = "The least number of calls for each dataset. Default: 10.")
  int runs = 10;

  @Option(
      names = "--min-seconds",
      paramLabel = "SECONDS",
      description = "The least time for each dataset. Default: 0.5.")
  @Nullable Duration minTime;

  @Option(
      names = "--convergence-max-seconds",
      paramLabel = "SECONDS",
      description =
          "How much longer to measure a figure that has not settled. Default: as long again.")
  @Nullable Duration settlingTime;

  @Option(names = "--no-convergence-phase", description = "Do not wait for figures to settle.")
  boolean noSettling;

  @Option(
      names = {"-P", "--profile"},
      description = "Also keep a profile of one call.")
  boolean profile;

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Also write the results as futhark bench does.")
  @Nullable Path json;

  @Option(names = "--save", paramLabel = "FILE", description = "Also copy the run file here.")
  @Nullable Path save;

  @Option(names = "--no-record", description = "Keep the run out of history.")
  boolean noRecord;

  @Mixin RevisionFlags revisionFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project(suiteFlags.paths);
    Suite suite = suiteFlags.suite(project);
    RunOptions options =
        options()
            .variants(List.of(suiteFlags.variant()))
            .revision(revisionFlags.over(project.checkedOut(), project));
    Consumer<Report> printer = reportFlags.printer(context);
    Optional<OutputFile> futharkFile = OutputFile.ifNamed(json);
    Optional<OutputFile> runFile = OutputFile.ifNamed(save);
    Runner runner =
        new Runner(
            project.store(),
            context.get(Backends.class),
            suiteFlags.progress(context),
            Clock.systemUTC());
    return Interrupts.guard(
        runner::cancel,
        () -> {
          RunResult result =
              noRecord
                  ? runner.run(suite, options)
                  : runner.run(suite, options, context.history(project.store()));
          Run run = result.run();
          runFile.ifPresent(file -> file.write(out -> RunFile.write(run, out)));
          futharkFile.ifPresent(
              file -> file.write(out -> FutharkBenchFile.write(run, result.typedNames(), out)));
          printer.accept(RunView.of(run));
          return run.hasFailures() ? ExitCode.BENCHMARK_FAILED : ExitCode.DONE;
        });
  }

  private RunOptions options() {
    RunOptions options =
        new RunOptions().minCalls(SuiteFlags.positive("--runs", runs)).profile(profile);
    Optional.ofNullable(minTime)
        .map(time -> Comparators.max(time, Duration.ZERO))
        .ifPresent(options::minTime);
    Optional.ofNullable(noSettling ? Duration.ZERO : settlingTime).ifPresent(options::settlingTime);
    return options;
  }
}
