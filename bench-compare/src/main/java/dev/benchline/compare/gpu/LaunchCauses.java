package dev.benchline.compare.gpu;

import dev.benchline.core.Words;
import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import dev.benchline.core.result.Magnitudes;
import java.util.stream.Stream;

/** The mechanisms that lie in a launch's shape. */
record LaunchCauses(LaunchPair pair) {
  /** A kernel that needs this much more memory has another problem to solve. */
  private static final double SAME_PROBLEM = 1.25;

  Stream<Cause> all() {
    return Stream.of(fewerWarps(), moreThreads());
  }

  private boolean hasOtherShape() {
    return pair.differs(Counter.GRID_BLOCKS) || pair.differs(Counter.BLOCK_THREADS);
  }

  /** By Little's law, a kernel that waits takes as much longer as it has fewer warps in flight. */
  Cause fewerWarps() {
    Bounds before = pair.before();
    Bounds after = pair.after();
    double fewer = after.warpsInFlight() > 0 ? before.warpsInFlight() / after.warpsInFlight() : 1;
    double nanos = Math.min(after.latency(), pair.head().nanos() * LaunchPair.due(fewer));
    Counter limit = after.tightestLimit().orElse(Counter.BLOCKS_BY_WARPS);
    boolean isLimited =
        after.possibleWarps() < Math.min(before.possibleWarps(), after.offeredWarps());
    String room =
        ", so a multiprocessor holds %s of its warps where it held %s"
            .formatted(
                LaunchPair.whole(after.possibleWarps()), LaunchPair.whole(before.possibleWarps()));
    if (isLimited
        && limit == Counter.BLOCKS_BY_SHARED_MEMORY
        && pair.more(Counter.BLOCK_SHARED_BYTES) > 0) {
      return new Cause(
          Cause.Mechanism.OCCUPANCY,
          nanos,
          "Its blocks now take %s of shared memory where they took %s%s. Use less of it in each block."
              .formatted(
                  Magnitudes.bytes(pair.head().get(Counter.BLOCK_SHARED_BYTES)),
                  Magnitudes.bytes(pair.base().get(Counter.BLOCK_SHARED_BYTES)),
                  room));
    } else if (isLimited
        && limit == Counter.BLOCKS_BY_REGISTERS
        && pair.more(Counter.THREAD_REGISTERS) > 0) {
      return new Cause(
          Cause.Mechanism.OCCUPANCY,
          nanos,
          "It has "
              + pair.now(Counter.THREAD_REGISTERS, "registers a thread")
              + room
              + ". Keep fewer values alive, or set __launch_bounds__.");
    } else if (isLimited && pair.differs(Counter.BLOCK_THREADS)) {
      return new Cause(
          Cause.Mechanism.LAUNCH,
          nanos,
          "It has "
              + pair.now(Counter.BLOCK_THREADS, "threads a block")
              + room
              + ". Go back to the earlier size of block.");
    }
    boolean isSmall = after.offeredWarps() < after.possibleWarps();
    return new Cause(
        Cause.Mechanism.LAUNCH,
        hasOtherShape() ? nanos : 0,
        shape()
            + (isSmall
                ? ", too few to fill %s multiprocessors. Launch more blocks."
                    .formatted(LaunchPair.whole(pair.head().get(Counter.MULTIPROCESSORS)))
                : ", which keeps fewer warps in flight. Choose blocks that are not tiny, in a grid that fills its last wave."));
  }

  /**
   * Each further warp repeats the indexing and the synchronising, and a part-filled one wastes
   * lanes.
   */
  private Cause moreThreads() {
    Bounds before = pair.before();
    Bounds after = pair.after();
    boolean isSameProblem =
        new ComputeCauses(pair).neededSectorsRatio() < SAME_PROBLEM
            && pair.ratio(Counter.DEVICE_MEMORY_BYTES) < SAME_PROBLEM;
    double warps = before.offeredWarps() > 0 ? after.offeredWarps() / before.offeredWarps() : 1;
    double nanos =
        after.slackBeside(Counter.DEVICE_MEMORY_BUSY)
            * LaunchPair.due(Math.min(warps, pair.ratio(Counter.INSTRUCTIONS)));
    return new Cause(
        Cause.Mechanism.LAUNCH,
        isSameProblem && pair.has(Counter.GLOBAL_SECTORS) ? nanos : 0,
        shape()
            + ", so the same data takes "
            + Words.times(pair.ratio(Counter.INSTRUCTIONS))
            + " the instructions. "
            + (after.filledLanes() < before.filledLanes()
                ? "Make the size of a block a multiple of 32."
                : "Give each thread more to do, with fewer of them."));
  }

  String shape() {
    return "It is launched as %s where it was %s"
        .formatted(shapeOf(pair.head()), shapeOf(pair.base()));
  }

  private static String shapeOf(KernelLaunch launch) {
    return LaunchPair.whole(launch.get(Counter.GRID_BLOCKS))
        + (launch.get(Counter.GRID_BLOCKS) == 1 ? " block of " : " blocks of ")
        + LaunchPair.whole(launch.get(Counter.BLOCK_THREADS))
        + " threads";
  }
}
