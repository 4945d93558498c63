package dev.benchline.cli;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.benchline.cli.config.Project;
import dev.benchline.compare.ab.AbComparer;
import dev.benchline.compare.ab.AbFile;
import dev.benchline.compare.ab.AbJournal;
import dev.benchline.compare.ab.AbOptions;
import dev.benchline.compare.ab.AbResult;
import dev.benchline.compare.explain.Explainer;
import dev.benchline.compare.verdict.Gate;
import dev.benchline.report.Report;
import dev.benchline.report.view.AbView;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import dev.benchline.runner.plan.VariantChoice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Stack;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@CommandLine.Command(
    name = "ab",
    header = "Compare two builds in alternation, for a verdict that holds on a noisy machine.",
    description = "With neither --base nor --new, it compares the working tree with HEAD.",
    footer = {"", "Example:", "  benchline ab benchmarks --base rev=main --fail-on all"})
final class AbCommand implements Action {
  /**
   * Those that say which benchmarks to take or where the result goes, which a repeat chooses anew.
   */
  private static final ImmutableSet<String> NOT_REPEATED =
      ImmutableSet.of(
          "--base",
          "--new",
          "--entry-point",
          "--dataset",
          "--budget",
          "--save",
          "--format",
          "--output",
          "--fail-on",
          "--verbose");

  @Option(
      names = "--base",
      paramLabel = "KEY=VALUE",
      parameterConsumer = Words.class,
      description =
          "The base, in one or more words. Keys: rev, dir, backend, compiler, flags, env.NAME, variant.")
  List<String> baseWords = new ArrayList<>();

  @Option(
      names = "--new",
      paramLabel = "KEY=VALUE",
      parameterConsumer = Words.class,
      description = "The new side, likewise. A side with no keys is the working tree.")
  List<String> headWords = new ArrayList<>();

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description = "The most time to spend measuring; what is undecided by then is inconclusive.")
  @Nullable Duration budget;

  @Option(
      names = "--measure-identical",
      description = "Also measure where both sides run the very same code.")
  boolean measureIdentical;

  @Option(
      names = "--explain",
      description = "Then look inside both builds, and say why each regression is one.")
  boolean explain;

  @Option(
      names = "--compile-time",
      description = "Also compare the compilers' CPU time, by compiling many times.")
  boolean compileTime;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "Also write the result, with all its pairs, for \"show\".")
  @Nullable Path save;

  @Option(names = "--no-record", description = "Keep the result out of the store.")
  boolean noRecord;

  @Mixin ResultFlags resultFlags;
  @Mixin GateFlags gateFlags;

  @Mixin BuildFlags buildFlags;

  @Mixin SuiteFlags suiteFlags;
  @Mixin ShardFlags shardFlags;
  @Mixin ProjectFlags projectFlags;
  @Mixin ReportFlags reportFlags;
  @CommandLine.Spec CommandLine.Model.CommandSpec spec;

  /**
   * Takes the next word, and then those that look like {@code KEY=VALUE}, so that a path may
   * follow.
   */
  static final class Words implements CommandLine.IParameterConsumer {
    @Override
    public void consumeParameters(
        Stack<String> arguments,
        CommandLine.Model.ArgSpec option,
        CommandLine.Model.CommandSpec command) {
      if (arguments.isEmpty()) {
        throw new ParameterException(
            command.commandLine(), "--base and --new need KEY=VALUE after them");
      }
      List<String> words = option.getValue();
      do {
        words.add(arguments.pop());
      } while (!arguments.isEmpty() && arguments.peek().matches("(?s)\\w[\\w.]*=.*"));
    }
  }

  @Override
  public int execute(Context context) {
    Project project = projectFlags.project(suiteFlags.paths);
    Reporting report = reporter(context, project);
    Consumer<AbResult> keep = result -> AbFile.keep(result, project.store());
    if (shardFlags.goesToSlurm(suiteFlags, context, project)) {
      return shardFlags.slurm.run(
          context,
          project,
          suiteFlags.progress(context),
          joined -> report.finish(joined.paired().get(0).content(), keep));
    }
    SideWords base =
        new SideWords(
            "--base", baseWords.isEmpty() && headWords.isEmpty() ? List.of("rev=HEAD") : baseWords);
    SideWords head = new SideWords("--new", headWords);
    VariantChoice common = buildFlags.variant(suiteFlags);
    Suite suite = shardFlags.narrow(suiteFlags.suite(context, project), context, project);
    AbOptions options = options(base, head, project);
    AbComparer comparer = new AbComparer(options, suiteFlags.progress(context));
    Runner runner = suiteFlags.runner(context, project);
    Explainer.Staging sides =
        work -> runner.pair(suite, base.side(common), head.side(common), compileTime, work);
    return Interrupts.guard(
        runner::cancel,
        () -> {
          try (AbJournal journal =
              noRecord ? null : new AbJournal(project.store(), context.outputs()::warn)) {
            Optional.ofNullable(journal).ifPresent(options::journal);
            AbResult result = sides.with(comparer::compare);
            Explainer explainer = new Explainer(suiteFlags.progress(context));
            return report.finish(
                explain ? explainer.explain(result, sides) : result,
                journal == null ? keep : journal::keep);
          }
        });
  }

  /** Saves and prints a result, and chooses the exit code. */
  private interface Reporting {
    int finish(AbResult result, Consumer<AbResult> keep);
  }

  /** Checks the flags now. */
  private Reporting reporter(Context context, Project project) {
    Consumer<Report> printer = reportFlags.printer(context, project);
    Optional<OutputFile> savedFile = context.outputFiles().ifNamed(save);
    return (result, keep) -> {
      savedFile.ifPresent(
          file -> context.attempt(() -> file.write(out -> AbFile.write(result, out))));
      if (!noRecord && context.attempt(() -> keep.accept(result))) {
        context.outputs().messages().println("To see it again: benchline show " + result.id());
      }
      printer.accept(AbView.of(result));
      int gated = gateFlags.exitCode(result.comparisons(), context.outputs());
      if (result.comparisons().head().run().interrupted()) {
        context.fail("not everything was compared");
        return gated;
      }
      return Gate.FAILED.isTrippedBy(result.comparisons()) ? ExitCode.BENCHMARK_FAILED : gated;
    };
  }

  private AbOptions options(SideWords base, SideWords head, Project project) {
    List<String> words = new ArrayList<>(base.toRepeat(project));
    words.addAll(head.toRepeat(project));
    words.addAll(
        new TypedCommand(spec).optionsWithout(Sets.union(NOT_REPEATED, SlurmFlags.PLACING)));
    AbOptions options =
        new AbOptions()
            .thresholds(gateFlags.thresholds(project))
            .measureIdentical(measureIdentical)
            .allowDifferentResults(resultFlags.allowsDifferent(project))
            .labels(base.label(), head.label())
            .commandOptions(words);
    return budget == null ? options : options.budget(budget);
  }
}
