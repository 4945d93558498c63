package dev.benchline.runner.measure;

import dev.benchline.core.Progress;
import dev.benchline.core.store.Store;
import dev.benchline.runner.build.Workbench;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/** The jobs in progress, so that another thread can cancel them. */
final class Jobs {
  private final Set<Workbench> running = new HashSet<>();
  private boolean cancelled;

  <T> T run(Store store, Progress progress, Function<Workbench, T> job) {
    try (Workbench bench = new Workbench(store, progress)) {
      add(bench);
      try {
        return job.apply(bench);
      } finally {
        remove(bench);
      }
    }
  }

  synchronized void cancel() {
    cancelled = true;
    running.forEach(bench -> bench.children().cancel());
  }

  private synchronized void add(Workbench bench) {
    running.add(bench);
    if (cancelled) {
      bench.children().cancel();
    }
  }

  private synchronized void remove(Workbench bench) {
    running.remove(bench);
  }
}
