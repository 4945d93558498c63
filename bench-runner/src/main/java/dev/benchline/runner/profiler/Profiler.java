package dev.benchline.runner.profiler;

import dev.benchline.core.Internal;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A tool that shows where a process spends its time. It wraps the command that starts a benchmark,
 * and then collects what it recorded. It is called only once the timing is over, and one instance
 * serves all jobs.
 */
public interface Profiler {
  /** How it observes a process. */
  enum Kind {
    /** It interrupts a loop of calls that run at their usual speed. */
    SAMPLER,
    /** It counts all that a few calls do, however slowly. */
    SIMULATOR,
    /** It reads the counters of a GPU for each kernel of one call. */
    DEVICE
  }

  /** What a sample is of. A sampler gives the first two, and a simulator the others. */
  enum Event {
    /** Nanoseconds on a processor. Each sample of a recording stands for the same time. */
    RUNNING,
    /** Nanoseconds for which a thread was ready, but had no processor. It has no stack. */
    PREEMPTED,
    INSTRUCTIONS,
    /** Of the first level's data cache. */
    CACHE_MISSES,
    /** Misses of the last level. */
    MEMORY_ACCESSES,
    BRANCH_MISSES,
    /** Of the innermost function of the stack. */
    CALLS
  }

  /**
   * An amount of an event at one call stack.
   *
   * @param stack the outermost comes first
   * @param endNanos when it ended, by {@code CLOCK_MONOTONIC}; 0 from a simulator
   */
  record Sample(Event event, List<CodeAddress> stack, double amount, long endNanos) {
    public Sample {
      stack = List.copyOf(stack);
    }
  }

  /**
   * One use of a profiler.
   *
   * @param folder empty at first, and deleted after {@link #collect}
   * @param needsFramePointers true for code that cannot be unwound by its debug information
   * @param startSymbol if not null, a simulator counts only from the last call of the function that
   *     matches this pattern, in which {@code *} is any text
   * @param endSymbol up to the next call of this one; if null, until the first returns
   */
  record Recording(
      Path folder,
      Tools tools,
      boolean needsFramePointers,
      @Nullable String startSymbol,
      @Nullable String endSymbol) {}

  Kind kind();

  /**
   * Says in a few words what it does, for {@code doctor}.
   *
   * @throws BenchmarkFailure if it cannot work on this machine, with what to do about that
   */
  String check(Tools tools) throws BenchmarkFailure;

  /** Gives what puts a command, with all its child processes, under the tool. */
  UnaryOperator<Command> wrap(Recording recording) throws BenchmarkFailure;

  /** Reads what the tool wrote, once the wrapped command has ended. */
  List<Sample> collect(Recording recording) throws BenchmarkFailure;

  /** One that takes no more samples than it needs of a run that lasts this long. */
  @Internal
  default Profiler forRunOf(double nanos) {
    return this;
  }

  /**
   * One that looks only at these kernels, or at all if there are none.
   *
   * @param serverMarksTheCall true if the server tells the driver when the call begins and ends
   */
  @Internal
  default Profiler forKernels(List<String> names, boolean serverMarksTheCall) {
    return this;
  }

  /** What one of the kind {@link Kind#DEVICE} has recorded, once the wrapped command has ended. */
  @Internal
  default List<KernelLaunch> launches(Recording recording) throws BenchmarkFailure {
    return List.of();
  }

  /** The failure to report when the wrapped command fails, which may be the tool's doing. */
  default BenchmarkFailure explain(BenchmarkFailure failure) {
    return failure;
  }
}
