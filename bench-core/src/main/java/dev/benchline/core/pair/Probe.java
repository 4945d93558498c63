package dev.benchline.core.pair;

import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.code.MachineCode;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.stack.Allocations;
import dev.benchline.core.stack.Sampling;
import dev.benchline.core.stack.Simulation;
import dev.benchline.core.stack.Stacks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Measures inside one side of a benchmark, once the timing is over. What cannot be had is a {@link
 * dev.benchline.core.BenchlineException} that says why.
 */
@Internal
public interface Probe {
  /** Samples the benchmark's own work for about this long. */
  Sampling sample(Duration time);

  /** {@code callNanos} is roughly what a call takes. */
  Simulation simulate(double callNanos);

  /** Empty where they cannot be counted apart from the rest of the process. */
  Optional<Allocations> allocations(double callNanos);

  /** Looks again and again at whether the code that is running has just read a subnormal number. */
  Subnormals watchSubnormals();

  /** How often each place was looked at, and how often it had. */
  record Subnormals(Stacks looks, Stacks seen) {}

  /** The counters of one call, as further metrics of a timing. */
  List<Measurement> count(Measurement timing);

  /** The code of some symbols that have been sampled, from the files that were run. */
  MachineCode code(Set<String> symbols);

  /** The lines of a file that a frame has named; none if it cannot be read. */
  List<String> source(String file);

  /** Why a benchmark has no probe. */
  static BenchlineException missing() {
    return new BenchlineException("it runs on a device, or times itself");
  }

  /** The warning for a timing whose counters could not be had. */
  static String uncounted(Series timing, BenchlineException reason) {
    return timing.label()
        + " has no counters: "
        + String.valueOf(reason.getMessage()).lines().findFirst().orElse("");
  }
}
