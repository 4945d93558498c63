package dev.benchline.compare.gpu;

import static java.util.Comparator.comparingDouble;

import dev.benchline.core.gpu.Counter;
import java.util.stream.Stream;

/** The mechanisms that load the memory more. */
record MemoryCauses(LaunchPair pair) {
  private static final int SECTOR_BYTES = 32;

  Stream<Cause> all() {
    return Stream.of(coalescing(), bankConflicts(), atomics(), localMemory());
  }

  /** The share of all the new side's sectors that are these. */
  private double ofAllSectors(double sectors) {
    double all = pair.head().get(Counter.GLOBAL_SECTORS) + pair.head().get(Counter.LOCAL_SECTORS);
    return all > 0 ? Math.min(1, sectors / all) : 0;
  }

  /** The new side's excess, less what the base's ratio would give for as many accesses. */
  private double newExcess(Counter excess, Counter all) {
    double ideal = pair.head().get(all) - pair.head().get(excess);
    double wasted = Math.min(0.99, pair.before().share(excess, all));
    return pair.has(excess)
        ? Math.max(0, pair.head().get(excess) - ideal * wasted / (1 - wasted))
        : 0;
  }

  /**
   * For a details page, which has no such counts. Its estimate holds only while the unit is busy.
   */
  private double estimated(Counter estimate, Counter... units) {
    return Math.min(
        pair.after().busy(estimate) - pair.before().busy(estimate), pair.longerBusy(units));
  }

  private Cause coalescing() {
    boolean isCounted = pair.has(Counter.EXCESS_SECTORS);
    double nanos =
        isCounted
            ? pair.after().globalMemory()
                * ofAllSectors(newExcess(Counter.EXCESS_SECTORS, Counter.GLOBAL_SECTORS))
            : estimated(
                Counter.ESTIMATED_UNCOALESCED,
                Counter.L1_BUSY,
                Counter.L2_BUSY,
                Counter.DEVICE_MEMORY_BUSY);
    String how =
        !isCounted
            ? "are no longer coalesced"
            : "now use %s of each %d bytes that they move, where they used %s"
                .formatted(usedBytes(pair.after()), SECTOR_BYTES, usedBytes(pair.before()));
    return new Cause(
        Cause.Mechanism.COALESCING,
        Math.min(
            nanos,
            pair.after()
                .slackBeside(Counter.DOUBLE_BUSY, Counter.TENSOR_BUSY, Counter.ATOMIC_BUSY)),
        "Its accesses to global memory"
            + pair.at(Counter.EXCESS_SECTORS)
            + " "
            + how
            + ". Have neighbouring threads touch neighbouring addresses.");
  }

  private static String usedBytes(Bounds side) {
    return LaunchPair.whole(
        SECTOR_BYTES * (1 - side.share(Counter.EXCESS_SECTORS, Counter.GLOBAL_SECTORS)));
  }

  private Cause bankConflicts() {
    boolean isCounted = pair.has(Counter.EXCESS_WAVEFRONTS);
    double excess = newExcess(Counter.EXCESS_WAVEFRONTS, Counter.WAVEFRONTS);
    double nanos =
        isCounted
            ? inSharedMemory(excess)
            : estimated(Counter.ESTIMATED_CONFLICTS, Counter.L1_BUSY);
    double ways =
        pair.head().lines().stream()
            .max(comparingDouble(line -> line.count(Counter.EXCESS_WAVEFRONTS)))
            .map(
                line -> ways(line.count(Counter.WAVEFRONTS), line.count(Counter.EXCESS_WAVEFRONTS)))
            .orElse(
                ways(
                    pair.head().get(Counter.WAVEFRONTS),
                    pair.head().get(Counter.EXCESS_WAVEFRONTS)));
    String at = pair.at(Counter.EXCESS_WAVEFRONTS);
    return new Cause(
        Cause.Mechanism.BANK_CONFLICT,
        nanos,
        "Its accesses to shared memory"
            + at
            + " now conflict"
            + (ways < 1.5
                ? ""
                : " " + LaunchPair.whole(ways) + " ways" + (at.isEmpty() ? " on average" : ""))
            + ". Pad the rows of the array, or index it so that a warp's threads use different banks.");
  }

  private static double ways(double wavefronts, double excess) {
    return wavefronts / Math.max(1, wavefronts - excess);
  }

  /** What these passes take, or what is waited for them. */
  private double inSharedMemory(double wavefronts) {
    Bounds after = pair.after();
    double share = Math.min(1, wavefronts / Math.max(1, pair.head().get(Counter.WAVEFRONTS)));
    return Math.min(
        Math.max(after.passes(wavefronts), after.stalled(Counter.SHARED_STALLS) * share),
        after.slackBeside(
            Counter.L2_BUSY,
            Counter.DEVICE_MEMORY_BUSY,
            Counter.DOUBLE_BUSY,
            Counter.SPECIAL_BUSY,
            Counter.TENSOR_BUSY));
  }

  /** There may be more of them, or as many on fewer addresses. */
  private Cause atomics() {
    double global =
        Math.max(
            pair.longerBusy(Counter.ATOMIC_BUSY),
            pair.after().globalMemory() * ofAllSectors(pair.more(Counter.ATOMIC_SECTORS)));
    double shared = inSharedMemory(pair.more(Counter.ATOMIC_WAVEFRONTS));
    if (shared > global) {
      return new Cause(
          Cause.Mechanism.ATOMICS,
          shared,
          "Its atomic operations on shared memory"
              + pair.at(Counter.ATOMIC_WAVEFRONTS)
              + " now queue for their addresses. Add up within each warp first, or spread them over more copies.");
    }
    String at = pair.at(Counter.ATOMIC_SECTORS);
    boolean areMore =
        pair.more(Counter.ATOMIC_SECTORS) > pair.base().get(Counter.ATOMIC_SECTORS) / 2;
    return new Cause(
        Cause.Mechanism.ATOMICS,
        global,
        (areMore
                ? "It now makes many more atomic operations on global memory"
                    + at
                    + ", which queue for their addresses."
                : "Its atomic operations on global memory"
                    + pair.at(Counter.GLOBAL_STALLS)
                    + " now queue for fewer addresses.")
            + " Add up within each block first, in shared memory or with shuffles.");
  }

  private Cause localMemory() {
    double accesses =
        Math.max(pair.more(Counter.LOCAL_INSTRUCTIONS), pair.more(Counter.SPILL_INSTRUCTIONS));
    double issuing =
        pair.after().busy(Counter.COMPUTE_BUSY)
            * accesses
            / Math.max(1, pair.head().get(Counter.INSTRUCTIONS));
    double nanos =
        Math.max(
            issuing, pair.after().globalMemory() * ofAllSectors(pair.more(Counter.LOCAL_SECTORS)));
    String at = pair.at(Counter.LOCAL_INSTRUCTIONS);
    String spill =
        "Allow it more registers (see __launch_bounds__ and -maxrregcount), or keep fewer values alive.";
    String array =
        "Index it by constants only, as unrolling its loops does, so that it stays in registers.";
    String text;
    if (!pair.head().has(Counter.SPILL_INSTRUCTIONS)) {
      text =
          "It now uses local memory"
              + at
              + ", for spilled registers or for an array; ptxas -v says which.";
    } else if (2 * pair.more(Counter.SPILL_INSTRUCTIONS) >= accesses) {
      text = "It now spills registers to local memory" + at + ". " + spill;
    } else {
      text = "It now keeps an array in local memory" + at + ". " + array;
    }
    return new Cause(Cause.Mechanism.LOCAL_MEMORY, nanos, text);
  }
}
