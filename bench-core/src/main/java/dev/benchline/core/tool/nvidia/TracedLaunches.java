package dev.benchline.core.tool.nvidia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.benchline.core.Internal;
import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import java.util.List;

/** Reads the launches that Benchline's own tracer lists in a server's report. */
@Internal
public final class TracedLaunches {
  private static final int WARP_THREADS = 32;

  /** A warp's registers, and a block's shared memory, are given out in steps of these sizes. */
  private static final int REGISTER_STEP = 256;

  private static final int SHARED_STEP = 128;

  /** Each has a quarter of the registers, and holds whole warps. */
  private static final int SCHEDULERS = 4;

  private TracedLaunches() {}

  public static List<KernelLaunch> of(JsonNode trace) {
    return trace
        .path("launches")
        .valueStream()
        .map(launch -> launch(launch, trace.path("device")))
        .toList();
  }

  private static KernelLaunch launch(JsonNode launch, JsonNode device) {
    double warps = Math.ceil(launch.path("block").asDouble(1) / WARP_THREADS);
    double warpRegisters =
        inSteps(Math.max(1, launch.path("registers").asDouble()) * WARP_THREADS, REGISTER_STEP);
    double shared =
        inSteps(launch.path("shared").asDouble() + device.path("reserved").asDouble(), SHARED_STEP);
    double warpsByRegisters =
        SCHEDULERS * Math.floor(device.path("registers").asDouble() / SCHEDULERS / warpRegisters);
    return new KernelLaunch(
        launch.path("name").asText(),
        ImmutableMap.<Counter, Double>builder()
            .put(Counter.DURATION, launch.path("nanos").asDouble())
            .put(Counter.GRID_BLOCKS, launch.path("grid").asDouble())
            .put(Counter.BLOCK_THREADS, launch.path("block").asDouble())
            .put(Counter.THREAD_REGISTERS, launch.path("registers").asDouble())
            .put(Counter.BLOCK_SHARED_BYTES, launch.path("shared").asDouble())
            .put(Counter.THREAD_LOCAL_BYTES, launch.path("local").asDouble())
            .put(Counter.MULTIPROCESSORS, device.path("multiprocessors").asDouble())
            .put(Counter.BLOCKS_BY_SLOTS, device.path("blocks").asDouble())
            .put(
                Counter.BLOCKS_BY_WARPS,
                Math.floor(device.path("threads").asDouble() / WARP_THREADS / warps))
            .put(Counter.BLOCKS_BY_REGISTERS, Math.floor(warpsByRegisters / warps))
            .put(
                Counter.BLOCKS_BY_SHARED_MEMORY,
                Math.floor(device.path("shared").asDouble() / Math.max(1, shared)))
            .buildOrThrow(),
        List.of());
  }

  private static double inSteps(double amount, int step) {
    return step * Math.ceil(amount / step);
  }
}
