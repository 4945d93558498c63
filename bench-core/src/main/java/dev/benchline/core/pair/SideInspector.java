package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.result.Measurement;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One side of a paired benchmark, to be examined once the timing is over. What cannot be had is a
 * {@link dev.benchline.core.BenchlineException} that says why.
 */
@Internal
public interface SideInspector {
  /**
   * What went into a side.
   *
   * @param sources the text of the program and of what it imports from the project, by path from
   *     the root
   * @param compiler what steers the build, by subject: the compiler's version, its flags, variables
   * @param server likewise for what steers only the run
   */
  record Setup(
      String entry,
      Map<String, List<String>> sources,
      String workload,
      Map<String, String> compiler,
      Map<String, String> server) {
    public static final String VERSION = "compiler";
    public static final String HASH = "compiler's hash";
    public static final String FLAGS = "flags";

    /** Of what the project's own tools have built. */
    public static final Setup UNKNOWN = new Setup("", Map.of(), "", Map.of(), Map.of());
  }

  /** Both sides. */
  record Both(SideInspector base, SideInspector head) {}

  Setup setup();

  /** Empty where the work is not done on the processor. */
  default Optional<Probe> probe() {
    return Optional.empty();
  }

  /** The counters of one call, as further metrics of its timing. */
  default List<Measurement> count(Measurement timing) {
    return probe().orElseThrow(Probe::missing).count(timing);
  }

  default boolean isOnDevice() {
    return false;
  }

  /**
   * The kernels of one call on an NVIDIA GPU, with the shape of each launch. None if it is not
   * traced.
   */
  default List<KernelLaunch> launches() {
    return List.of();
  }

  /** Those of the named kernels, with all the GPU's counters; of all kernels if none is named. */
  default List<KernelLaunch> counters(List<String> kernels) {
    return List.of();
  }

  /** All the machine code that was timed, where the backend makes an executable. */
  default Optional<MachineCode> executable() {
    return Optional.empty();
  }

  /** The kernel times of each of a few calls; none if the backend gives none. */
  List<Profile> profiles();

  /** Empty if the compiler does not show that part. It lasts until another program is captured. */
  Optional<CompilerCapture> capture(CompilerCapture.Part part);
}
