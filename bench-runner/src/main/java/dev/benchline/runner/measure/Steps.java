package dev.benchline.runner.measure;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.runner.build.Once;
import dev.benchline.runner.build.Workbench;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs the steps of a phase of preparation, several at a time. */
final class Steps {
  private final int concurrency;
  private final Workbench bench;

  record Step(String label, Once.Source<?> work) {}

  Steps(int concurrency, Workbench bench) {
    this.concurrency = concurrency;
    this.bench = bench;
  }

  /** A step remembers its own result or failure. Nothing is still running when this returns. */
  void run(String phase, List<Step> steps) {
    ExecutorService pool = Executors.newFixedThreadPool(concurrency);
    bench.progress().begin(phase, steps.size());
    try {
      steps.stream()
          .map(step -> CompletableFuture.runAsync(() -> attempt(step), pool))
          .toList()
          .forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      bench.children().cancel();
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    } finally {
      pool.shutdown();
      Uninterruptibles.awaitTerminationUninterruptibly(pool);
      bench.progress().end();
    }
  }

  private void attempt(Step step) {
    bench.children().throwIfCancelled();
    bench.progress().working(step.label, Double.NaN);
    Attempt.of(step.work);
    bench.progress().finished(step.label, "", Double.NaN);
  }
}
