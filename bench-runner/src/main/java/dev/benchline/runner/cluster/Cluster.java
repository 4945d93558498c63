package dev.benchline.runner.cluster;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Cancelled;
import dev.benchline.core.Environment;
import dev.benchline.core.Progress;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.JobContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** Sees a submission through Slurm. */
public final class Cluster {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  /** Tasks go on while the controller restarts. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(15);

  private final Progress progress;
  private final Environment environment;
  private final CountDownLatch cancelled = new CountDownLatch(1);

  public Cluster(Progress progress, Environment environment) {
    this.environment = environment;
    this.progress = progress;
  }

  /**
   * Submits the shards that are neither finished nor in the queue, and waits for all. A task that
   * is lost is submitted again, twice at most.
   *
   * @param more overrides the submission's own options
   * @throws BenchlineException if Slurm refuses, or no shard has a result
   * @throws Cancelled after {@link #cancel}, once the tasks are cancelled
   */
  public Collected collect(Submission submission, SlurmOptions more) {
    try (JobContext job = new JobContext(submission.store(), progress, environment)) {
      Slurm slurm = new Slurm(submission, job);
      Watch watch = new Watch(submission, shards -> slurm.submit(shards, more), progress);
      progress.begin("Waiting for Slurm", submission.shards().size());
      try {
        follow(watch, slurm);
      } finally {
        progress.end();
        if (cancelled.getCount() == 0) {
          cancelTasks(slurm);
        }
      }
      return watch.collected();
    }
  }

  /**
   * Makes {@link #collect} cancel its tasks, from any thread. The shards that are finished stay.
   */
  public void cancel() {
    cancelled.countDown();
  }

  private void follow(Watch watch, Slurm slurm) {
    Stopwatch waited = Stopwatch.createStarted();
    Optional<Stopwatch> silence = Optional.empty();
    while (true) {
      try {
        watch.update(slurm.tasks());
        silence = Optional.of(Stopwatch.createStarted());
      } catch (BenchmarkFailure e) {
        if (silence.isEmpty() || silence.get().elapsed().compareTo(LONGEST_SILENCE) > 0) {
          throw new BenchlineException("Slurm does not answer: " + Slurm.complaint(e), e);
        }
        progress.note("Slurm does not answer, and will be asked again");
      }
      if (watch.isOver()) {
        return;
      }
      // Every question costs the controller, so a long job asks seldom.
      Duration pause =
          Comparators.min(FIRST_PAUSE.plus(waited.elapsed().dividedBy(10)), LONGEST_PAUSE);
      if (Uninterruptibles.awaitUninterruptibly(cancelled, pause)) {
        throw new Cancelled();
      }
    }
  }

  private void cancelTasks(Slurm slurm) {
    try {
      slurm.cancel();
      progress.note("Cancelled the tasks");
    } catch (BenchmarkFailure e) {
      progress.note("warning: the tasks may still be running: " + e.getMessage());
    }
  }
}
