package dev.benchline.runner.exec;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import dev.benchline.core.Environment;
import dev.benchline.core.Executor;
import dev.benchline.core.Progress;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Keeps every Benchline on this machine from building or measuring beside a measurement. There is a
 * lock for each processor and each device, so jobs that were given different ones run side by side.
 */
public final class MachineLock {
  private static final ImmutableList<String> DEVICE_CHOOSERS =
      ImmutableList.of(
          "SLURM_JOB_GPUS", "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES");

  private final ProcessSupervisor processes;
  private final Progress progress;
  private final Path file;
  private final Executor executor;
  private final AtomicLong waitedNanos = new AtomicLong();
  private Set<Long> measuringNumbers = Set.of();
  private Locks.Held measuring = new Locks.Held(List.of());

  public MachineLock(ProcessSupervisor processes, Progress progress, Environment environment) {
    this.file =
        environment.locate(environment.variable("BENCHLINE_LOCK").orElse("/tmp/benchline.lock"));
    this.processes = processes;
    this.progress = progress;
    this.executor = environment.executor();
  }

  /**
   * Tells apart devices of one model, by the first that the variant's environment makes visible.
   */
  public static String deviceId(String name, Variant variant) {
    String visible =
        DEVICE_CHOOSERS.stream()
            .flatMap(variable -> variant.variable(variable).stream())
            .findFirst()
            .orElse("0");
    return name + "#" + visible.replaceFirst(",.*", "");
  }

  /** Builds may run beside each other. */
  public Locks.Held forBuilding() {
    return hold(executor.processors(), true, "Waiting for another Benchline to finish measuring");
  }

  public Locks.Held forMeasuring(Collection<String> deviceIds) {
    Set<Long> numbers = new TreeSet<>(executor.processors());
    deviceIds.forEach(id -> numbers.add(Locks.numberOf(id)));
    measuringNumbers = numbers;
    measuring = new Locks.Held(new ArrayList<>(holdForMeasuring().locks()));
    return measuring;
  }

  /**
   * Gives up the lock for measuring while the job builds again, which may have to wait for another
   * job.
   */
  public <T> T whileNotMeasuring(Supplier<T> work) {
    measuring.close();
    try {
      return work.get();
    } finally {
      measuring.locks().addAll(holdForMeasuring().locks());
    }
  }

  /** A clock that leaves out the time that was spent waiting for other jobs. */
  public Ticker ticker() {
    return new Ticker() {
      @Override
      public long read() {
        return executor.ticker().read() - waitedNanos.get();
      }
    };
  }

  private Locks.Held holdForMeasuring() {
    return hold(
        measuringNumbers,
        false,
        "Waiting for another Benchline that builds or measures on the same processors or device");
  }

  private Locks.Held hold(Collection<Long> numbers, boolean shared, String message) {

    Stopwatch waiting = Stopwatch.createStarted(executor.ticker());
    try {
      return new Locks(file).hold(numbers, shared, processes, () -> progress.note(message));
    } catch (IOException e) {
      progress.note(
          "warning: cannot lock "
              + file
              + ", so another Benchline may disturb this one; set BENCHLINE_LOCK to a file that all can write");
      return new Locks.Held(List.of());
    } finally {
      waitedNanos.addAndGet(waiting.elapsed().toNanos());
    }
  }
}
