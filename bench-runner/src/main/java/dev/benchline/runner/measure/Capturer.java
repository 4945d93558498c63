package dev.benchline.runner.measure;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.Program;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.suite.Programs;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.capture.CaptureJob;
import dev.benchline.runner.capture.CaptureOptions;
import dev.benchline.runner.process.Locks;
import java.nio.file.Path;
import java.util.List;

/**
 * Captures pass timings, the IR after each pass, the fusion graph and the final code of a program.
 */
public final class Capturer {
  private final Runner runner;
  private final Backends backends;

  Capturer(Runner runner, Backends backends) {
    this.runner = runner;
    this.backends = backends;
  }

  /**
   * Captures the suite's one program. It needs a test block only if it is compiled for each
   * dataset, as under JAX.
   *
   * @param folder new, empty, or an earlier capture to replace
   * @throws BenchlineException if nothing could be captured
   */
  public CompilerCapture capture(
      Suite suite, Source source, Variant variant, CaptureOptions options, Path folder) {
    return capture(suite, new SideChoice(source, VariantChoice.of(variant)), options, folder);
  }

  /** The same, for a variant that each revision defines for itself. */
  @Internal
  public CompilerCapture capture(
      Suite suite, SideChoice side, CaptureOptions options, Path folder) {
    return runner.job(
        bench -> {
          Checkout checkout =
              new Checkouts(suite, Checkout.Use.ALONE, backends, bench)
                  .make(side.source(), List.of(side.variant()));
          Setup setup = checkout.setup(checkout.variants().get(0));
          Variant variant = setup.variant();
          List<Program> programs =
              Programs.find(
                  suite.paths, setup.files()::locate, setup.files().root(), backends.extensions());
          if (programs.size() != 1) {
            throw new BenchlineException(
                "a capture is of one source file, but "
                    + String.join(", ", suite.paths)
                    + " has "
                    + programs.size());
          }
          Program program = programs.get(0);
          try (Locks.Held building = bench.machineLock().forBuilding()) {
            setup.requireReady();
            Variant resolved =
                backends
                    .resolve(variant, program.extension())
                    .orElseThrow(
                        () ->
                            new BenchlineException(
                                "the backend "
                                    + variant.backend()
                                    + " does not take "
                                    + program.typed()));
            Stage stage = new Stage(suite, checkout, backends, bench);
            Builder builder =
                new Builder(
                    backends.named(resolved.backend()), resolved, bench, suite.compileTimeout);
            return new CaptureJob(
                    program,
                    builder,
                    caller(stage, stage.plan().cases()),
                    bench,
                    suite.compileTimeout)
                .into(folder, options);
          } catch (BenchmarkFailure e) {
            throw new BenchlineException(program.typed() + ": " + e.getMessage(), e);
          }
        });
  }

  static CaptureJob.Caller caller(Stage stage, List<Case> cases) {
    return change -> {
      if (cases.isEmpty()) {
        throw new BenchmarkFailure(
            Outcome.Cause.TEST_BLOCK,
            "it is compiled for the shapes of its inputs, so it needs a test block with a dataset that is selected");
      }
      try (Host host = stage.host(stage.workload(cases.get(0)).get().launch().with(change))) {
        for (Case one : cases) {
          host.load(one.dataset().entry(), stage.workload(one).get().input()).call();
        }
      }
    };
  }
}
