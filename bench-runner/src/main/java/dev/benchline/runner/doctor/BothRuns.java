package dev.benchline.runner.doctor;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.OwnRun;
import dev.benchline.core.result.Run;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.benchmark.framework.HarnessBuild;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.exec.Excerpt;
import dev.benchline.runner.exec.Finished;
import dev.benchline.runner.exec.Locks;
import dev.benchline.runner.harness.OwnCommand;
import dev.benchline.runner.measure.RunOptions;
import dev.benchline.runner.measure.Runner;
import dev.benchline.runner.measure.Suite;
import dev.benchline.runner.plan.Share;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.run.RunJob;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.Checkouts;
import dev.benchline.runner.source.SuiteOptions;
import dev.benchline.runner.source.VariantChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Benchline's run of a project's harnesses, and the runs of the project's own commands. */
@Internal
public record BothRuns(Run benchline, List<OwnRun> own) {
  /** A project's own run may take hours, and the user can interrupt it. */
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  public static BothRuns of(Runner runner, Suite given, VariantChoice variant) {
    SuiteOptions suite = given.options();
    if (suite.harnesses.isEmpty()) {
      throw new BenchlineException(
          "--cross-check is for a project that has a benchmark harness of its own; name it with --harness");
    }
    try (JobContext job = runner.startJob()) {
      Checkout checkout =
          new Checkouts(suite, Checkout.Use.ALONE, runner.backends(), job)
              .make(null, null, List.of(variant));
      PreparedSuite prepared = new PreparedSuite(checkout, Share.ALL, runner.backends());
      PreparedSuite.prepare(List.of(prepared), job.progress());
      try (Locks.Held measuring = job.machineLock().forMeasuring(prepared.deviceIds())) {
        // Benchline goes first, since the project's command may build over what it has built.
        Run benchline =
            new RunJob(prepared, new RunOptions()::convergence, Set.of(), step -> {})
                .run(prepared.header(job.environment().clock().instant()).build());
        job.processes().throwIfCancelled();
        return new BothRuns(
            job.redaction().of(benchline),
            prepared.harnessBuilds().stream()
                .flatMap(build -> runOwnCommands(build, suite).stream())
                .toList());
      }
    }
  }

  private static List<OwnRun> runOwnCommands(HarnessBuild build, SuiteOptions suite) {
    JobContext job = build.job();
    Path results = job.workspace().newPath("own-results");
    try {
      List<OwnRun> runs = new ArrayList<>();
      for (OwnCommand command :
          new LinkedHashSet<>(build.ownCommands(Files.createDirectories(results)))) {
        runs.add(run(command, suite, job));
      }
      return runs.isEmpty() && build.succeeded()
          ? List.of(new OwnRun("", build.name(), List.of(), "names no command of the project's"))
          : runs;
    } catch (BenchmarkFailure e) {
      String message = job.redaction().of(e.outcome().message());
      return List.of(new OwnRun("", build.name(), List.of(), "failed: " + message));
    } catch (IOException e) {
      throw BenchlineException.about(results, e);
    }
  }

  private static OwnRun run(OwnCommand own, SuiteOptions suite, JobContext job)
      throws BenchmarkFailure {
    String shown = job.redaction().of(own.command().toString());
    job.progress().note("Running " + shown);
    Path printed = job.workspace().newPath("own-output");
    Finished finished = job.processes().run(own.command(), NO_LIMIT, printed);
    List<Measurement> read = new ArrayList<>();
    List<String> unread = new ArrayList<>();
    for (OwnCommand.Output output : own.outputs()) {
      try {
        suite
            .resultFiles
            .read(output.path().orElse(printed), output.format())
            .forEach(run -> read.addAll(run.measurements()));
      } catch (BenchlineException e) {
        unread.add(String.valueOf(e.getMessage()));
      }
    }
    String failure =
        !finished.succeeded()
            ? finished.ending() + "\n" + finished.output() + Excerpt.of(printed)
            : read.isEmpty() ? "gave no results\n" + String.join("\n", unread) : "";
    return new OwnRun(
        own.set(),
        shown,
        read.stream()
            .filter(
                one -> suite.picks(one.series().benchmark()) || suite.picks(one.series().label()))
            .toList(),
        job.redaction().of(failure.strip()));
  }
}
