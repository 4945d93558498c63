package dev.benchline.runner.benchmark.process;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Launcher;
import dev.benchline.runner.benchmark.Output;
import dev.benchline.runner.probe.Sources;
import dev.benchline.runner.server.CacheEvictor;
import dev.benchline.runner.source.ProjectShell;
import dev.benchline.runner.source.SuiteOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A command of a project, in the tree that one side has built. */
class BuiltCommand extends ProcessBenchmark {
  private static final String IGNORED_FLAGS =
      "both sides came out as the same code: the build ignored the flags or the compiler, or they change nothing";

  final SuiteOptions suite;
  private final CommandBuild build;
  private final ProjectShell shell;
  private boolean isAudited;

  BuiltCommand(CommandBuild build, ProjectShell shell, SuiteOptions suite) {
    super(build.series(), suite.machine().name(), shell.files().job());
    this.build = build;
    this.shell = shell;
    this.suite = suite;
  }

  @Override
  List<Launcher.Timing> launch(int runs, Consumer<Launcher> settings) throws BenchmarkFailure {
    Path results = job.workspace().newPath("results.json");
    try {
      return launch(runs, results, settings);
    } finally {
      Workspace.delete(results);
    }
  }

  /** The command is offered the file {@code results}. */
  List<Launcher.Timing> launch(int runs, Path results, Consumer<Launcher> settings)
      throws BenchmarkFailure {
    try {
      Command command =
          shell
              .command(build.runLine(), Variant::serverOptions)
              .with(Map.of("BENCHLINE_RESULTS", results.toString()));
      auditOnce(command, results);
      Launcher launcher = new Launcher(command, build.runLine(), suite.timeout, job).times(runs);
      settings.accept(launcher);
      CacheEvictor.evictFor(variant(), false, job);
      return launcher.time();
    } catch (BenchmarkFailure e) {
      throw shell.files().explained(e);
    }
  }

  /** In a run of its own, whose time does not count. */
  private void auditOnce(Command command, Path results) throws BenchmarkFailure {
    UnaryOperator<Command> auditor = job.isolation().runAuditor().orElse(null);
    if (auditor != null && !isAudited) {
      isAudited = true;
      var unused = job.processes().run(auditor.apply(command), suite.timeout, build.runLine());
      Workspace.delete(results);
      job.isolation().requireKeptApart();
    }
  }

  @Override
  boolean hasPipe() {
    return build.runLine().contains("|");
  }

  @Override
  Sources sources() {
    return new Sources(shell.files().top(), shell.files().root(), job.isolation());
  }

  @Override
  Optional<Path> outputFile() {
    return Optional.of(job.workspace().newPath("output"));
  }

  @Override
  List<Output> outputs(Path printed, Launcher.Timing run) {
    List<Path> own = List.of(shell.files().top(), shell.buildFolder());
    return List.of(PrintedText.ofOutput(printed, own), PrintedText.ofErrors(run.errors(), own));
  }

  @Override
  Map<String, String> details() {
    return Map.of(Measurement.INPUT, build.inputHash());
  }

  @Override
  public List<String> selection(Series timing) {
    return timing.dataset().isEmpty()
        ? build.selection()
        : Stream.concat(build.selection().stream(), Stream.of("--dataset", timing.dataset()))
            .toList();
  }

  @Override
  public boolean runsTheSameAs(Benchmark other) {
    return other instanceof BuiltCommand command && build.isMadeLike(command.build);
  }

  @Override
  public boolean isNew() {
    return build.isNew();
  }

  @Override
  public List<String> warningsBeside(Benchmark base) {
    List<String> warnings = new ArrayList<>();
    if (base instanceof BuiltCommand other) {
      warnings.addAll(
          build.ignoredItsFlagsBeside(other.build) ? List.of(IGNORED_FLAGS) : List.of());
      other.build.describeLentFiles("the base").ifPresent(warnings::add);
    }
    build.describeLentFiles("the new side").ifPresent(warnings::add);
    return warnings;
  }

  @Override
  public double timedOutNanos() {
    return (double) suite.timeout.toNanos();
  }

  @Override
  public Variant variant() {
    return shell.given();
  }
}
