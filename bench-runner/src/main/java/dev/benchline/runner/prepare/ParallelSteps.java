package dev.benchline.runner.prepare;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.Progress;
import dev.benchline.runner.benchmark.BenchmarkBuild;
import dev.benchline.runner.build.Attempt;
import dev.benchline.runner.build.JobContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs the steps of a phase of preparation, several at a time. */
final class ParallelSteps {
  private final int concurrency;
  private final JobContext job;
  private final Progress progress;

  ParallelSteps(int concurrency, JobContext job, Progress progress) {
    this.progress = progress;
    this.concurrency = concurrency;
    this.job = job;
  }

  /** A step remembers its own result or failure. Nothing is still running when this returns. */
  void run(String phase, List<BenchmarkBuild.Step> steps) {
    ExecutorService pool = Executors.newFixedThreadPool(concurrency);
    progress.begin(phase, steps.size());
    try {
      steps.stream()
          .map(step -> CompletableFuture.runAsync(() -> attempt(step), pool))
          .toList()
          .forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      job.processes().cancel();
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    } finally {
      pool.shutdown();
      Uninterruptibles.awaitTerminationUninterruptibly(pool);
      progress.end();
    }
  }

  private void attempt(BenchmarkBuild.Step step) {
    job.processes().throwIfCancelled();
    progress.working(step.label(), Double.NaN);
    Attempt.of(step.work());
    progress.finished(step.label(), "", Double.NaN);
  }
}
