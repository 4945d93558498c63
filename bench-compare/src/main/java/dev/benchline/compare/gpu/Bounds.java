package dev.benchline.compare.gpu;

import static java.util.Comparator.comparingDouble;

import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import java.util.Optional;
import java.util.stream.Stream;

/** What one launch's time is made of. All times are in nanoseconds. */
record Bounds(KernelLaunch launch) {
  static final int WARP_THREADS = 32;

  /** The least that the launch could take with this unit's work. */
  double busy(Counter unit) {
    return launch.nanos() * launch.get(unit) / 100;
  }

  double busiest(Counter... units) {
    return Stream.of(units).mapToDouble(this::busy).max().orElseThrow();
  }

  /** The part of the launch in which its warps waited for that. */
  double stalled(Counter reason) {
    return launch.nanos() * Math.min(1, share(reason, Counter.STALLS));
  }

  /** For how long global memory is busy, or is waited for. */
  double globalMemory() {
    return Math.max(
        busiest(Counter.L1_BUSY, Counter.L2_BUSY, Counter.DEVICE_MEMORY_BUSY),
        stalled(Counter.GLOBAL_STALLS));
  }

  /** The most that could be won while these units keep their work. */
  double slackBeside(Counter... units) {
    return launch.nanos() - busiest(units);
  }

  /** The time in which no unit is at its peak, and which more warps could fill. */
  double latency() {
    return slackBeside(
        Counter.COMPUTE_BUSY,
        Counter.L1_BUSY,
        Counter.L2_BUSY,
        Counter.DEVICE_MEMORY_BUSY,
        Counter.ATOMIC_BUSY);
  }

  /** The time that shared memory needs for these passes. */
  double passes(double wavefronts) {
    double perSecond = launch.get(Counter.MULTIPROCESSORS) * launch.get(Counter.CYCLES_PER_SECOND);
    return perSecond > 0 ? 1e9 * wavefronts / perSecond : 0;
  }

  double share(Counter part, Counter whole) {
    return launch.get(whole) > 0 ? launch.get(part) / launch.get(whole) : 0;
  }

  double blockWarps() {
    return Math.ceil(launch.get(Counter.BLOCK_THREADS) / WARP_THREADS);
  }

  double threads() {
    return launch.get(Counter.GRID_BLOCKS) * launch.get(Counter.BLOCK_THREADS);
  }

  /** The share of its warps' lanes that the size of a block fills. */
  double filledLanes() {
    return launch.has(Counter.BLOCK_THREADS)
        ? launch.get(Counter.BLOCK_THREADS) / (WARP_THREADS * blockWarps())
        : 1;
  }

  /** What lets a multiprocessor hold the fewest blocks; of equals, the one that is no resource. */
  Optional<Counter> tightestLimit() {
    return Stream.of(
            Counter.BLOCKS_BY_WARPS,
            Counter.BLOCKS_BY_SLOTS,
            Counter.BLOCKS_BY_SHARED_MEMORY,
            Counter.BLOCKS_BY_REGISTERS)
        .filter(launch::has)
        .min(comparingDouble(launch::get));
  }

  /** The warps that fit on a multiprocessor. */
  double possibleWarps() {
    return blockWarps() * tightestLimit().map(launch::get).orElse(0.0);
  }

  /** The warps that the grid has for each multiprocessor. */
  double offeredWarps() {
    return blockWarps() * share(Counter.GRID_BLOCKS, Counter.MULTIPROCESSORS);
  }

  /** The mean over all multiprocessors and the whole launch; without counters, the most. */
  double warpsInFlight() {
    return launch.has(Counter.ACTIVE_WARPS)
        ? launch.get(Counter.ACTIVE_WARPS)
            * (launch.has(Counter.ACTIVE_CYCLES)
                ? share(Counter.ACTIVE_CYCLES, Counter.ELAPSED_CYCLES)
                : 1)
        : Math.min(possibleWarps(), offeredWarps());
  }
}
