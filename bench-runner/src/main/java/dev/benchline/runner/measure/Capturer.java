package dev.benchline.runner.measure;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.Program;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.suite.Programs;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Backends;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.Builder;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.capture.CaptureJob;
import dev.benchline.runner.capture.CaptureOptions;
import dev.benchline.runner.exec.Locks;
import dev.benchline.runner.plan.Share;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.source.Checkout;
import dev.benchline.runner.source.Checkouts;
import dev.benchline.runner.source.Setup;
import dev.benchline.runner.source.SuiteOptions;
import dev.benchline.runner.source.VariantChoice;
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
    return capture(suite, source, VariantChoice.of(variant), options, folder);
  }

  /** The same, for a variant that each revision defines for itself. */
  @Internal
  public CompilerCapture capture(
      Suite given, Source source, VariantChoice choice, CaptureOptions options, Path folder) {
    SuiteOptions suite = given.options();
    try (JobContext job = runner.startJob()) {
      Checkout checkout =
          new Checkouts(suite, Checkout.Use.ALONE, backends, job)
              .make(source.folder(), source.revision(), List.of(choice));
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
      try (Locks.Held building = job.machineLock().forBuilding()) {
        setup.requireReady();
        Variant resolved =
            backends
                .resolve(variant, program)
                .orElseThrow(
                    () ->
                        new BenchlineException(
                            "the backend "
                                + variant.backend()
                                + " does not take "
                                + program.typed()));
        PreparedSuite prepared = new PreparedSuite(checkout, Share.ALL, backends);
        Builder builder =
            new Builder(
                backends.named(resolved.backend()),
                resolved,
                setup.files().job(),
                suite.compileTimeout);
        return new CaptureJob(
                program,
                builder,
                prepared.kernels().caller(prepared.plan().cases()),
                setup.files().job(),
                suite.compileTimeout)
            .into(folder, options);
      } catch (BenchmarkFailure e) {
        throw new BenchlineException(program.typed() + ": " + e.getMessage(), e);
      }
    }
  }
}
