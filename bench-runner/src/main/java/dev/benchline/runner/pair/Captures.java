package dev.benchline.runner.pair;

import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.pair.SideInspector;
import dev.benchline.core.store.Workspace;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.capture.CaptureJob;
import dev.benchline.runner.prepare.PreparedSuite;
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
  private final JobContext job;
  private final Map<List<Object>, Optional<CompilerCapture>> shared = new HashMap<>();
  private final List<Path> folders = new ArrayList<>();
  private String program = "";

  Captures(JobContext job) {
    this.job = job;
  }

  SideInspector.Both inspectors(DatasetSide base, DatasetSide head) {
    return new SideInspector.Both(
        new DatasetInspector(base, this), new DatasetInspector(head, this));
  }

  Optional<CompilerCapture> of(DatasetSide side, CompilerCapture.Part part)
      throws BenchmarkFailure {
    turnTo(side.source().program().name());
    List<Object> key = List.of(side.isBase(), part);
    if (shared.containsKey(key)) {
      return shared.get(key);
    }
    Path folder = job.workspace().newPath("evidence");
    folders.add(folder);
    PreparedSuite prepared = side.prepared();
    AtomicBoolean compiledForDataset = new AtomicBoolean();
    CaptureJob.Caller caller =
        change -> {
          compiledForDataset.set(true);
          prepared.caller(List.of(side.source())).call(change);
        };
    Optional<CompilerCapture> capture =
        new CaptureJob(
                side.source().program(),
                prepared.builder(side.source()),
                caller,
                job,
                prepared.compileTimeout())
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
