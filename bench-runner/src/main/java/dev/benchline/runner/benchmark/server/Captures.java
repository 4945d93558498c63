package dev.benchline.runner.benchmark.server;

import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.capture.CaptureJob;
import dev.benchline.runner.plan.Case;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One side's captures of the program in hand, which its datasets share. Dumps are large, so those
 * of the last program are deleted.
 */
final class Captures {
  private final Kernels kernels;
  private final Map<CompilerCapture.Part, Optional<CompilerCapture>> shared = new HashMap<>();
  private final List<Path> folders = new ArrayList<>();
  private String program = "";

  Captures(Kernels kernels) {
    this.kernels = kernels;
  }

  Optional<CompilerCapture> of(Case one, CompilerCapture.Part part) throws BenchmarkFailure {
    turnTo(one.programName());
    if (shared.containsKey(part)) {
      return shared.get(part);
    }
    Path folder = kernels.job().workspace().newPath("evidence");
    folders.add(folder);
    AtomicBoolean compiledForDataset = new AtomicBoolean();
    CaptureJob.Caller caller =
        change -> {
          compiledForDataset.set(true);
          kernels.caller(List.of(one)).call(change);
        };
    Optional<CompilerCapture> capture =
        new CaptureJob(
                one.program(),
                kernels.builder(one),
                caller,
                kernels.job(),
                kernels.suite().compileTimeout)
            .partInto(folder, part);
    if (!compiledForDataset.get()) {
      shared.put(part, capture);
    }
    return capture;
  }

  private void turnTo(String wanted) {
    if (!wanted.equals(program)) {
      folders.forEach(Workspace::delete);
      folders.clear();
      shared.clear();
      program = wanted;
    }
  }
}
