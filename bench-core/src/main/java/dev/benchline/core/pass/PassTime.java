package dev.benchline.core.pass;

import dev.benchline.core.Internal;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.DoubleStream;

/**
 * All the runs of one pass in one compile. Times are wall time unless they say otherwise.
 *
 * @param runs empty where the log does not count them
 * @param selfNanos without the passes that it ran in turn
 * @param totalNanos with them
 * @param cpuNanos its self time on the processor, where the log has that
 */
public record PassTime(
    String name,
    Kind kind,
    OptionalLong runs,
    double selfNanos,
    double totalNanos,
    OptionalDouble cpuNanos) {
  /** What a row of a log stands for. */
  public enum Kind {
    PASS,
    /** A step of the compiler outside its pass pipeline, such as type checking. */
    STAGE,
    /** Listed apart, since its time may be counted in the pass that asked for it. */
    ANALYSIS,
    /** Reading or writing the IR. */
    TRANSFER;

    /** True for the rows that add up to the compile. */
    public boolean isStep() {
      return this == PASS || this == STAGE;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A row with wall time alone. */
  public static PassTime of(
      String name, Kind kind, long runs, double selfNanos, double totalNanos) {
    return new PassTime(
        name, kind, OptionalLong.of(runs), selfNanos, totalNanos, OptionalDouble.empty());
  }

  /** The self time that noise disturbs least: CPU time if there is any. */
  public double steadiestNanos() {
    return cpuNanos.orElse(selfNanos);
  }

  @Internal
  public PassTime plus(PassTime other) {
    return new PassTime(
        name,
        kind,
        runs.isPresent() && other.runs.isPresent()
            ? OptionalLong.of(runs.getAsLong() + other.runs.getAsLong())
            : OptionalLong.empty(),
        selfNanos + other.selfNanos,
        totalNanos + other.totalNanos,
        cpuNanos.isPresent() && other.cpuNanos.isPresent()
            ? OptionalDouble.of(cpuNanos.getAsDouble() + other.cpuNanos.getAsDouble())
            : OptionalDouble.empty());
  }

  PassTime least(PassTime other) {
    return new PassTime(
        name,
        kind,
        runs,
        Math.min(selfNanos, other.selfNanos),
        Math.min(totalNanos, other.totalNanos),
        DoubleStream.concat(cpuNanos.stream(), other.cpuNanos.stream()).min());
  }
}
