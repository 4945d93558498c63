package dev.benchline.runner.process;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.Environment;
import dev.benchline.core.Progress;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Keeps every Benchline on this machine from building or measuring beside a measurement. There is a
 * lock for each processor and each device, so jobs that were given different ones run side by side.
 */
public final class MachineLock {
  private static final ImmutableList<String> DEVICE_CHOOSERS =
      ImmutableList.of(
          "SLURM_JOB_GPUS", "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES");

  private final Children children;
  private final Progress progress;
  private final Path file;
  private Set<Long> measuringNumbers = Set.of();
  private Locks.Held measuring = new Locks.Held(List.of());

  public MachineLock(Children children, Progress progress, Environment environment) {
    this.file =
        environment.locate(environment.variable("BENCHLINE_LOCK").orElse("/tmp/benchline.lock"));
    this.children = children;
    this.progress = progress;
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
    return hold(Processors.allowed(), true, "Waiting for another Benchline to finish measuring");
  }

  public Locks.Held forMeasuring(Collection<String> deviceIds) {
    Set<Long> numbers = new TreeSet<>(Processors.allowed());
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
    T result = work.get();
    measuring.locks().addAll(holdForMeasuring().locks());
    return result;
  }

  private Locks.Held holdForMeasuring() {
    return hold(
        measuringNumbers,
        false,
        "Waiting for another Benchline that builds or measures on the same processors or device");
  }

  private Locks.Held hold(Collection<Long> numbers, boolean shared, String message) {

    try {
      return new Locks(file).hold(numbers, shared, children, () -> progress.note(message));
    } catch (IOException e) {
      progress.note(
          "warning: cannot lock "
              + file
              + ", so another Benchline may disturb this one; set BENCHLINE_LOCK to a file that all can write");
      return new Locks.Held(List.of());
    }
  }
}
