package dev.benchline.runner.measure;

import dev.benchline.runner.build.JobContext;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/** The jobs in progress, so that another thread can cancel them. */
final class Jobs {
  private final Set<JobContext> running = new HashSet<>();
  private boolean cancelled;

  <T> T run(JobContext opened, Function<JobContext, T> work) {
    try (JobContext job = opened) {
      add(job);
      try {
        return work.apply(job);
      } finally {
        remove(job);
      }
    }
  }

  synchronized void cancel() {
    cancelled = true;
    running.forEach(job -> job.children().cancel());
  }

  private synchronized void add(JobContext job) {
    running.add(job);
    if (cancelled) {
      job.children().cancel();
    }
  }

  private synchronized void remove(JobContext job) {
    running.remove(job);
  }
}
