package dev.benchline.runner.measure;

import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.pair.Witness;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Workbench;
import dev.benchline.runner.capture.CaptureJob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The captures of the program in hand, which its datasets share. Dumps are large, so those of the
 * last program are deleted.
 */
final class Captures {
  private final Workbench bench;
  private final Map<List<Object>, Optional<CompilerCapture>> shared = new HashMap<>();
  private final List<Path> folders = new ArrayList<>();
  private String program = "";

  Captures(Workbench bench) {
    this.bench = bench;
  }

  Witness.Both witnesses(Corner base, Corner head) {
    return new Witness.Both(new CornerWitness(base, this), new CornerWitness(head, this));
  }

  Optional<CompilerCapture> of(Corner corner, CompilerCapture.Part part) throws BenchmarkFailure {
    turnTo(corner.source().program().name());
    List<Object> key = List.of(corner.isBase(), part);
    if (shared.containsKey(key)) {
      return shared.get(key);
    }
    Path folder = bench.workspace().newPath("evidence");
    folders.add(folder);
    Stage stage = corner.stage();
    AtomicBoolean compiledForDataset = new AtomicBoolean();
    CaptureJob.Caller caller =
        change -> {
          compiledForDataset.set(true);
          Capturer.caller(stage, List.of(corner.source())).call(change);
        };
    Optional<CompilerCapture> capture =
        new CaptureJob(
                corner.source().program(),
                stage.builder(corner.source()),
                caller,
                bench,
                stage.compileTimeout())
            .partInto(folder, part);
    if (!compiledForDataset.get()) {
      shared.put(key, capture);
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
