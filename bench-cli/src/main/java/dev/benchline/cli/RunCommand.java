package dev.benchline.cli;

import static java.util.Comparator.comparing;

import com.google.common.collect.Comparators;
import dev.benchline.cli.config.Config;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.history.History;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.RunFile;
import dev.benchline.report.Report;
import dev.benchline.report.export.FutharkBenchFile;
import dev.benchline.report.view.RunView;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.measure.RunOptions;
import dev.benchline.runner.measure.RunResult;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Source;
import dev.benchline.runner.measure.Suite;
import dev.benchline.runner.plan.VariantChoice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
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
    Project project = projectFlags.project(suiteFlags.paths);
    Consumer<Report> printer = reportFlags.printer(context, project);
    ToIntFunction<RunResult> report = reporter(context, printer);
    History history = noRecord ? null : context.history(project.store());
    RunOptions options =
        options().choices(variants(project.config())).recordAs(found -> recordedAs(found, project));
    if (shardFlags.goesToSlurm(suiteFlags, context, project)) {
      return onSlurm(context, project, history, report);
    }
    Suite suite = shardFlags.narrow(suiteFlags.suite(context, project), context, project);
    Runner runner = suiteFlags.runner(context, project);
    if (rev != null && rev.contains("..")) {
      List<String> commits = commits(rev, project);
      return Interrupts.guard(
          runner::cancel,
          () ->
              evenIfNotKept(
                  () ->
                      report(
                          runner.runEach(suite, options, commits, history),
                          RunView::ofEach,
                          context,
                          printer),
                  context,
                  report));
    }
    options.source(new Source(null, rev));
    return Interrupts.guard(
        runner::cancel,
        () ->
            evenIfNotKept(
                () ->
                    report.applyAsInt(
                        history == null
                            ? runner.run(suite, options)
                            : runner.run(suite, options, history)),
                context,
                report));
  }

  private static int evenIfNotKept(
      IntSupplier work, Context context, ToIntFunction<RunResult> report) {
    try {
      return work.getAsInt();
    } catch (Runner.NotKept e) {
      context.fail(String.valueOf(e.getMessage()));
      return report.applyAsInt(e.result());
    }
  }

  /** Uncommitted changes are no commit's, whichever is named. */
  private Revision recordedAs(Revision found, Project project) {
    Revision named = revisionFlags.over(found, project);
    return found.dirty()
            && project.repository().flatMap(repository -> repository.commit(named.id())).isPresent()
        ? named.asDirty()
        : named;
  }

  private int onSlurm(
      Context context,
      Project project,
      @Nullable History history,
      ToIntFunction<RunResult> report) {
    if (rev != null && rev.contains("..")) {
      throw new BenchlineException(
          "--slurm is for one run, and --rev " + rev + " makes several; submit each commit");
    }

    return shardFlags.slurm.run(
        context,
        project,
        suiteFlags.progress(context),
        joined -> {
          Run run = joined.runs().get(0).content();
          if (history != null) {
            context.attempt(() -> history.keep(run).forEach(context.outputs()::warn));
          }
          return report.applyAsInt(new RunResult(run, Map.of()));
        });
  }

  /** Checks the files now, and gives what saves and prints the run and chooses the exit code. */
  private ToIntFunction<RunResult> reporter(Context context, Consumer<Report> printer) {
    Optional<OutputFile> futharkFile = context.outputFiles().ifNamed(json);
    Optional<OutputFile> runFile = context.outputFiles().ifNamed(save);
    return result -> {
      Run run = result.run();
      runFile.ifPresent(file -> context.attempt(() -> file.write(out -> RunFile.write(run, out))));
      futharkFile.ifPresent(
          file ->
              context.attempt(
                  () -> file.write(out -> FutharkBenchFile.write(run, result.typedNames(), out))));
      return report(List.of(run), runs -> RunView.of(run), context, printer);
    };
  }

  private static int report(
      List<Run> runs, Function<List<Run>, Report> view, Context context, Consumer<Report> printer) {
    printer.accept(view.apply(runs));
    if (runs.stream().anyMatch(Run::interrupted)) {
      context.fail("not everything was measured");
    }
    return runs.stream().anyMatch(Run::hasFailures) ? ExitCode.BENCHMARK_FAILED : ExitCode.DONE;
  }

  private List<String> commits(String range, Project project) {
    if (json != null || save != null || revisionFlags.revision != null) {
      throw new BenchlineException(
          "--json, --save and --revision are for one run, and --rev " + range + " makes several");
    }
    List<String> commits = project.repositoryFor("--rev").commits(range);
    if (commits.isEmpty()) {
      throw new BenchlineException(
          "nothing to run: there is no commit in " + range + "; the older end goes first");
    }
    return commits;
  }

  /** The baseline first. */
  private List<VariantChoice> variants(Config config) {
    if (!variants.isEmpty() && backends.size() > 1) {
      throw new BenchlineException(
          "give several backends or several variants, not both; a variant can name its backend");
    }
    List<String> names = (variants.isEmpty() ? backends : variants).stream().distinct().toList();
    if (baseline != null && !names.contains(baseline)) {
      throw new BenchlineException(
          "--baseline " + baseline + " is not among the variants or backends to run");
    } else if (json != null && names.size() > 1) {
      throw new BenchlineException(
          "the file of --json has no place for several variants or backends; use --save");
    }
    String first = baseline == null ? config.baseline() : baseline;
    Variant common = suiteFlags.variant().withBackend(backends.isEmpty() ? "" : backends.get(0));
    List<VariantChoice> all =
        names.stream()
            .sorted(comparing(name -> !name.equals(first)))
            .map(
                name ->
                    variants.isEmpty()
                        ? VariantChoice.of(common.withBackend(name))
                        : VariantChoice.of(common).named(name))
            .toList();
    return all.isEmpty() ? List.of(VariantChoice.of(common)) : all;
  }

  private RunOptions options() {
    RunOptions options = new RunOptions().minCalls(runs).profile(profile);
    Optional.ofNullable(minTime)
        .map(time -> Comparators.max(time, Duration.ZERO))
        .ifPresent(options::minTime);
    Optional.ofNullable(anchor).ifPresent(options::anchor);
    Optional.ofNullable(noSettling ? Duration.ZERO : settlingTime).ifPresent(options::settlingTime);
    return options;
  }
}
