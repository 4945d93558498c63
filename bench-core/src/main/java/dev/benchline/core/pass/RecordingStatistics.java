package dev.benchline.core.pass;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a sum for each name, so that memory does not grow with the runs. */
final class RecordingStatistics implements PassStatistics {
  private final LongSupplier clock;
  private final Map<Thread, Run> innermost = new HashMap<>();
  private final Map<String, PassTime> times = new HashMap<>();
  private final Map<String, Long> failures = new HashMap<>();
  private long runCount;

  RecordingStatistics(LongSupplier clock) {
    this.clock = clock;
  }

  @Override
  public void start(String pass) {
    open(pass);
  }

  @Override
  @CanIgnoreReturnValue
  public synchronized Scope open(String pass) {
    Run run = new Run(pass, innermost.get(Thread.currentThread()));
    innermost.put(Thread.currentThread(), run);
    return run;
  }

  @Override
  public synchronized void end(String pass) {
    Run run = innermost.get(Thread.currentThread());
    if (run == null) {
      throw new IllegalStateException("cannot end " + pass + ": no pass is open on this thread");
    }
    checkState(run.pass.equals(pass), "cannot end %s: the open pass is %s", pass, run.pass);
    finish(run);
  }

  private synchronized void close(Run run) {
    if (run.ended) {
      return;
    }
    checkState(
        run.thread.equals(Thread.currentThread()),
        "cannot end %s: it is open on the thread %s",
        run.pass,
        run.thread.getName());
    // An exception may have skipped the end of an inner pass. It is ended too, so that the next
    // compile can go on.
    Run inner = requireNonNull(innermost.get(run.thread));
    for (Run left = inner; left != null && !left.equals(run); left = left.outer) {
      left.fail();
      finish(left);
    }
    finish(run);
    checkState(inner.equals(run), "%s ended while the pass %s was open", run.pass, inner.pass);
  }

  private void finish(Run run) {
    long nanos = clock.getAsLong() - run.start;
    run.ended = true;
    runCount++;
    times.merge(
        run.pass,
        PassTime.of(
            run.pass,
            PassTime.Kind.PASS,
            1,
            (double) (nanos - run.innerNanos),
            run.isInsideItself() ? 0 : (double) nanos),
        PassTime::plus);
    if (run.failed) {
      failures.merge(run.pass, 1L, Long::sum);
    }
    if (run.outer == null) {
      innermost.remove(run.thread);
    } else {
      run.outer.innerNanos += nanos;
      innermost.put(run.thread, run.outer);
    }
  }

  @Override
  public synchronized long runCount() {
    return runCount;
  }

  @Override
  public synchronized Summary summary() {
    checkState(
        innermost.isEmpty(),
        "cannot sum up while a pass is open: %s",
        innermost.values().stream().map(run -> run.pass).sorted().collect(joining(", ")));
    return new Summary(List.copyOf(times.values()), failures);
  }

  private final class Run implements Scope {
    final String pass;
    final @Nullable Run outer;
    final Thread thread = Thread.currentThread();
    final long start = clock.getAsLong();
    long innerNanos;
    boolean ended;
    volatile boolean failed;

    Run(String pass, @Nullable Run outer) {
      this.pass = requireNonNull(pass);
      this.outer = outer;
    }

    boolean isInsideItself() {
      return Stream.iterate(outer, Objects::nonNull, run -> run.outer)
          .anyMatch(run -> run.pass.equals(pass));
    }

    @Override
    public void fail() {
      failed = true;
    }

    @Override
    public void close() {
      RecordingStatistics.this.close(this);
    }
  }
}
