package dev.benchline.cli;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.ab.AbComparer;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbOptions;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.bisect.Bisection;
import dev.benchline.compare.bisect.Bisector;
import dev.benchline.compare.bisect.SavedTrials;
import dev.benchline.compare.explain.Explainer;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.git.Repository;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.pair.SomeSides;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Series;
import dev.benchline.report.Report;
import dev.benchline.report.view.BisectionView;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.plan.SideChoice;
import dev.benchline.runner.plan.VariantChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "bisect",
    header = "Find the commit behind a regression, with paired verdicts.",
    description = "After an interruption, the same command goes on where it was.",
    footer = {"", "Example:", "  benchline bisect benchmarks/fft.fut --good v1.2 --bad main"})
final class BisectCommand implements Action {
  private static final ImmutableSet<String> NOT_OF_THE_SEARCH =
      ImmutableSet.of("--good", "--bad", "--explain", "--format", "--output", "--verbose");

  @Option(
      names = "--good",
      required = true,
      paramLabel = "REV",
      description = "A commit from before the regression.")
  String good;

  @Option(
      names = "--bad",
      paramLabel = "REV",
      description = "A later commit that has it. Default: HEAD.")
  String bad = "HEAD";

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description =
          "The most time to spend measuring each commit; one that is undecided by then is skipped.")
  @Nullable Duration budget;

  @Mixin BuildFlags buildFlags;

  @Option(
      names = "--explain",
      description =
          "Then look inside the builds of the culprit and its parent, and say why it is slower.")
  boolean explain;

  @Mixin ResultFlags resultFlags;
  @Mixin ThresholdFlags thresholdFlags;
  @Mixin SuiteFlags suiteFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;
  @CommandLine.Spec CommandLine.Model.CommandSpec spec;

  private volatile boolean cancelled;

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project(suiteFlags.paths);
    Repository repository = project.repositoryFor("bisect");
    List<String> commits = commits(repository);
    Consumer<Report> printer = reportFlags.printer(context);
    project.store().create();
    Runner runner = suiteFlags.runner(context, project);
    SavedTrials trials =
        new SavedTrials(
            project.store(),
            search(commits, project),
            (base, commit, only) -> compare(base, commit, only, runner, context, project),
            suiteFlags.progress(context)::note);
    return Interrupts.guard(
        () -> {
          cancelled = true;
          runner.cancel();
        },
        () -> {
          Bisection found = new Bisector(commits, trials).search();
          Bisection bisection =
              explain
                  ? found.explained(
                      new Explainer(suiteFlags.progress(context)),
                      (parent, culprit, series) ->
                          work -> pair(parent, culprit, series, runner, context, project, work))
                  : found;
          if (context.attempt(() -> AbFile.keep(bisection.last(), project.store()))) {
            trials.discard();
          }
          printer.accept(BisectionView.of(bisection, repository.subjects(commits)));
          return ExitCode.DONE;
        });
  }

  private List<String> commits(Repository repository) {
    String first = repository.requireCommit(good);
    String last = repository.requireCommit(bad);
    if (first.equals(last)
        || !repository.mergeBase(first, List.of(last)).equals(Optional.of(first))) {
      throw repository.missingHistory("--good " + good + " must be an ancestor of --bad " + bad);
    }
    return Stream.concat(Stream.of(first), repository.commits(first + ".." + last).stream())
        .toList();
  }

  private List<String> search(List<String> commits, Project project) {
    Stream<String> options = new TypedCommand(spec).optionsWithout(NOT_OF_THE_SEARCH).stream();
    return Streams.concat(
            Stream.of(
                commits.get(0),
                commits.get(commits.size() - 1),
                project.machineName(),
                Path.of("").toAbsolutePath().toString()),
            suiteFlags.paths.stream(),
            options)
        .toList();
  }

  private AbResult compare(
      String base,
      String commit,
      @Nullable Series only,
      Runner runner,
      Context context,
      Project project) {
    AbOptions options =
        new AbOptions()
            .thresholds(thresholdFlags.thresholds(project))
            .allowDifferentResults(resultFlags.allowsDifferent(project))
            .labels(
                "rev=" + Revision.label(base).shortId(), "rev=" + Revision.label(commit).shortId())
            .commandOptions(List.of("--base", "rev=" + base, "--new", "rev=" + commit));
    Optional.ofNullable(budget).ifPresent(options::budget);
    AbComparer comparer = new AbComparer(options, suiteFlags.progress(context));
    AbResult result = pair(base, commit, only, runner, context, project, comparer::compare);
    if (cancelled) {
      throw new Cancelled();
    } else if (result.comparisons().head().run().interrupted()) {
      throw new BenchlineException(String.join("\n", result.comparisons().warnings()));
    }
    return result;
  }

  private AbResult pair(
      String base,
      String commit,
      @Nullable Series only,
      Runner runner,
      Context context,
      Project project,
      Function<Sides, AbResult> work) {
    VariantChoice variant = buildFlags.variant(suiteFlags);
    // Once the series is chosen, only its program is built.
    List<String> paths =
        Stream.ofNullable(only)
            .map(series -> project.root().resolve(series.program()))
            .filter(Files::isRegularFile)
            .map(Path::toString)
            .toList();
    return runner.pair(
        suiteFlags.suite(paths.isEmpty() ? suiteFlags.paths : paths, context, project),
        SideChoice.at(base, variant),
        SideChoice.at(commit, variant),
        false,
        sides ->
            work.apply(
                new SomeSides(
                    sides,
                    benchmark -> only == null || benchmark.series().label().equals(only.label()))));
  }
}
