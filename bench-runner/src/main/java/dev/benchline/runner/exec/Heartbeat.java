package dev.benchline.runner.exec;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import dev.benchline.core.Executor;
import dev.benchline.core.Progress;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/** Tells a job's progress what the job is waiting for, so that no log falls silent. */
public final class Heartbeat implements AutoCloseable {
  private static final Duration PERIOD = Duration.ofSeconds(2);
  private static final int LONGEST_NAME = 100;

  private final Deque<Wait> waits = new ConcurrentLinkedDeque<>();
  private final Ticker ticker;
  private final Executor.Alarm beat;

  /** Lasts until it is closed. */
  public final class Wait implements AutoCloseable {
    private final Supplier<String> name;
    private final Stopwatch watch = Stopwatch.createStarted(ticker);

    private Wait(Supplier<String> name) {
      this.name = name;
    }

    @Override
    public void close() {
      waits.remove(this);
    }
  }

  Heartbeat(Executor executor, Progress progress) {
    this.ticker = executor.ticker();
    this.beat = executor.every(PERIOD, () -> tell(progress));
  }

  Wait awaiting(Supplier<String> name) {
    Wait wait = new Wait(name);
    waits.add(wait);
    return wait;
  }

  private void tell(Progress progress) {
    Wait longest = waits.peekFirst();
    if (longest == null) {
      progress.waiting("", Duration.ZERO);
    } else {
      progress.waiting(
          Ascii.truncate(longest.name.get(), LONGEST_NAME, "…"), longest.watch.elapsed());
    }
  }

  @Override
  public void close() {
    beat.close();
  }
}
