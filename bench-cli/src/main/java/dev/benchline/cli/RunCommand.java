package dev.benchline.cli;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import dev.benchline.app.Benchline;
import dev.benchline.app.RunRequest;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunFile;
import dev.benchline.report.Report;
import dev.benchline.report.export.FutharkBenchFile;
import dev.benchline.runner.measure.RunOptions;
import dev.benchline.runner.measure.RunResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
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
  @Option(
      names = "--backend",
      split = ",",
      paramLabel = "NAME",
      description =
          "Such as multicore, clang or jax-gpu, which \"doctor\" lists; several are set side by side. Default: by the file's extension.")
  List<String> backends = new ArrayList<>();

  @Option(
      names = "--variant",
      split = ",",
      paramLabel = "NAME",
      description = "A variant of benchline.toml; several are interleaved.")
  List<String> variants = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "NAME",
      description = "The variant or backend that speed-ups are over. Default: the first.")
  @Nullable String baseline;

  @Option(
      names = "--sweep",
      paramLabel = "NAME=A,B",
      description =
          "A variant for each value of a macro, constant or tuning parameter, and the winner of each dataset. Several multiply.")
  List<String> sweeps = new ArrayList<>();

  @Option(
      names = "--rev",
      paramLabel = "REV|A..B",
      description = "Build and measure this revision, or each one after A up to B.")
  @Nullable String rev;

  @Option(
      names = "--anchor",
      paramLabel = "REV",
      description =
          "Also measure each timing in pairs with this fixed revision, so that \"changes\" sees small steps.")
  @Nullable String anchor;

  @Mixin SuiteFlags suiteFlags;

  @Option(
      names = {"-r", "--runs"},
      converter = FlagValues.Positive.class,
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

  @Mixin CounterFlags counterFlags;

  @Option(
      names = "--json",
      paramLabel = "FILE",
      description = "Also write the results as futhark bench does.")
  @Nullable Path json;

  @Option(names = "--save", paramLabel = "FILE", description = "Also copy the run file here.")
  @Nullable Path save;

  @Option(names = "--no-record", description = "Keep the run out of history.")
  boolean noRecord;

  @Mixin ShardFlags shardFlags;
  @Mixin RevisionFlags revisionFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;

  @Override
  public int execute(Context context) {
    Consumer<Report> printer = reportFlags.printer(context);
    ToIntFunction<RunResult> finish = finisher(context, printer);
    Benchline benchline = context.benchline();
    RunRequest request = request(context);
    if (rev != null && rev.contains("..")) {
      String range = checkedRange(rev);
      return context.cancellably(
          () -> {
            List<Run> all = benchline.runEach(request, range);
            printer.accept(benchline.report(all));
            return exitCode(all, context);
          });
    } else if (shardFlags.slurm.isUsed()) {
      return shardFlags.slurm.run(
          context,
          suiteFlags.progress(context),
          joined -> {
            Run run = joined.runs().get(0).content();
            if (!noRecord) {
              benchline.keep(run);
            }
            return finish.applyAsInt(new RunResult(run, Map.of()));
          });
    }
    return context.cancellably(() -> finish.applyAsInt(benchline.run(request.revision(rev))));
  }

  /** Checks the files now, and gives what saves and prints the run and chooses the exit code. */
  private ToIntFunction<RunResult> finisher(Context context, Consumer<Report> printer) {
    Optional<OutputFile> futharkFile = context.outputFiles().ifNamed(json);
    Optional<OutputFile> runFile = context.outputFiles().ifNamed(save);
    return result -> {
      Run run = result.run();
      runFile.ifPresent(file -> context.attempt(() -> file.write(out -> RunFile.write(run, out))));
      futharkFile.ifPresent(
          file ->
              context.attempt(
                  () -> file.write(out -> FutharkBenchFile.write(run, result.typedNames(), out))));
      printer.accept(context.benchline().report(run));
      return exitCode(List.of(run), context);
    };
  }

  private static int exitCode(List<Run> runs, Context context) {
    if (runs.stream().anyMatch(Run::interrupted)) {
      context.fail("not everything was measured");
    }
    return runs.stream().anyMatch(Run::hasFailures) ? ExitCode.BENCHMARK_FAILED : ExitCode.DONE;
  }

  private String checkedRange(String range) {
    if (shardFlags.slurm.isUsed()) {
      throw new BenchlineException(
          "--slurm is for one run, and --rev " + range + " makes several; submit each commit");
    } else if (json != null || save != null || revisionFlags.revision != null) {
      throw new BenchlineException(
          "--json, --save and --revision are for one run, and --rev " + range + " makes several");
    }
    return range;
  }

  private RunRequest request(Context context) {
    if (json != null
        && (!sweeps.isEmpty() || Set.copyOf(variants.isEmpty() ? backends : variants).size() > 1)) {
      throw new BenchlineException(
          "the file of --json has no place for several variants or backends; use --save");
    }
    RunRequest request =
        new RunRequest(suiteFlags.paths())
            .backends(backends)
            .variants(variants)
            .baseline(baseline)
            .recordAs(revisionFlags.attribution())
            .record(!noRecord)
            .options(options());
    sweeps.forEach(
        sweep ->
            request.sweep(
                sweep.substring(0, Math.max(0, sweep.indexOf('='))).strip(),
                Splitter.on(',')
                    .trimResults()
                    .omitEmptyStrings()
                    .splitToList(sweep.substring(sweep.indexOf('=') + 1))));
    shardFlags.fill(request, suiteFlags, context);
    return request;
  }

  private RunOptions options() {
    RunOptions options =
        new RunOptions().minCalls(runs).profile(profile).counters(counterFlags.counters);
    Optional.ofNullable(minTime)
        .map(time -> Comparators.max(time, Duration.ZERO))
        .ifPresent(options::minTime);
    Optional.ofNullable(anchor).ifPresent(options::anchor);
    Optional.ofNullable(noSettling ? Duration.ZERO : settlingTime).ifPresent(options::settlingTime);
    return options;
  }
}
