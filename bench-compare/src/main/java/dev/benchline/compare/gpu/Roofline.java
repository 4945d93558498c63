package dev.benchline.compare.gpu;

import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import java.util.Optional;
import java.util.stream.DoubleStream;

/**
 * Where a launch stands under its device's peaks. The rates are for each second.
 *
 * @param peakFlops of 32-bit floats, or of the tensor cores if it uses those
 */
public record Roofline(double flops, double bytes, double peakFlops, double peakBytes) {
  /** Empty if it computes nothing, moves nothing, or lacks the counters. */
  public static Optional<Roofline> of(KernelLaunch launch) {
    double cycles = launch.get(Counter.CYCLES_PER_SECOND);
    double onTensorCores = 1e9 * ComputeCauses.tensorOperations(launch) / launch.nanos();
    double bytes = 1e9 * launch.get(Counter.DEVICE_MEMORY_BYTES) / launch.nanos();
    Roofline place =
        new Roofline(
            onTensorCores + cycles * launch.get(Counter.FLOPS_PER_CYCLE),
            bytes,
            onTensorCores > 0
                ? 100 * onTensorCores / launch.get(Counter.TENSOR_BUSY)
                : cycles * launch.get(Counter.PEAK_FLOPS_PER_CYCLE),
            100 * bytes / launch.get(Counter.DEVICE_MEMORY_BUSY));
    return Optional.of(place).filter(Roofline::canBeDrawn);
  }

  public boolean canBeDrawn() {
    return DoubleStream.of(flops, bytes, peakFlops, peakBytes)
        .allMatch(rate -> rate > 0 && Double.isFinite(rate));
  }
}
