package dev.benchline.compare.gpu;

import static java.util.Comparator.comparingDouble;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Doubles;
import dev.benchline.core.Words;
import dev.benchline.core.gpu.Counter;
import dev.benchline.core.gpu.KernelLaunch;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The mechanisms that load the multiprocessors more. */
record ComputeCauses(LaunchPair pair) {
  /** Ordinary code also keeps the tensor pipe a little busy, with moves. */
  private static final double TENSOR_NOISE_PERCENT = 5;

  /** The share of its work that a library function on floats may do in doubles. */
  private static final double STRAY_DOUBLES = 0.03;

  private static final ImmutableMap<Counter, Integer> TENSOR_BITS =
      ImmutableMap.of(
          Counter.TENSOR_OPERATIONS_8,
          8,
          Counter.TENSOR_OPERATIONS_16,
          16,
          Counter.TENSOR_OPERATIONS_32,
          32,
          Counter.TENSOR_OPERATIONS_64,
          64);

  Stream<Cause> all() {
    return Stream.of(tensorCores(), doubles(), widerTensors(), divergence());
  }

  /** The other units now do what the tensor cores did, with all that this takes. */
  private Cause tensorCores() {
    boolean areLost = usesTensorCores(pair.base()) && !usesTensorCores(pair.head());
    return new Cause(
        Cause.Mechanism.TENSOR_CORES,
        areLost ? pair.head().nanos() - pair.before().busy(Counter.TENSOR_BUSY) : 0,
        "It no longer uses the tensor cores. Check the element types, that TF32 is allowed, and that the sizes and addresses are aligned.");
  }

  private static boolean usesTensorCores(KernelLaunch launch) {
    return tensorOperations(launch) > 0
        || launch.get(Counter.TENSOR_INSTRUCTIONS) > 0
        || (launch.get(Counter.TENSOR_BUSY) >= TENSOR_NOISE_PERCENT
            && !launch.has(Counter.TENSOR_INSTRUCTIONS));
  }

  static double tensorOperations(KernelLaunch launch) {
    return TENSOR_BITS.keySet().stream().mapToDouble(launch::get).sum();
  }

  private Cause widerTensors() {
    int before = tensorBits(pair.base());
    int after = tensorBits(pair.head());
    return new Cause(
        Cause.Mechanism.PRECISION,
        before > 0 && after > before
            ? pair.head().nanos() * LaunchPair.due((double) after / before)
            : 0,
        "Its tensor cores now take inputs of %d bits, where they took %d. Check the element types."
            .formatted(after, before));
  }

  private static int tensorBits(KernelLaunch launch) {
    return TENSOR_BITS.entrySet().stream()
        .filter(width -> launch.get(width.getKey()) > 0)
        .max(comparingDouble(width -> launch.get(width.getKey())))
        .map(Map.Entry::getValue)
        .orElse(0);
  }

  /**
   * Only where the base did little of its work in doubles, for more of the same is plain work. They
   * cost their own unit, their conversions, and twice the bytes.
   */
  private Cause doubles() {
    boolean hasUnits = pair.has(Counter.DOUBLE_BUSY);
    double before =
        hasUnits
            ? pair.before().share(Counter.DOUBLE_BUSY, Counter.COMPUTE_BUSY)
            : pair.before().share(Counter.DOUBLE_INSTRUCTIONS, Counter.INSTRUCTIONS);
    double after =
        hasUnits
            ? pair.after().share(Counter.DOUBLE_BUSY, Counter.COMPUTE_BUSY)
            : pair.after().share(Counter.DOUBLE_INSTRUCTIONS, Counter.INSTRUCTIONS);
    double computing =
        hasUnits
            ? pair.longerBusy(Counter.DOUBLE_BUSY, Counter.SPECIAL_BUSY)
            : pair.longerBusy(Counter.COMPUTE_BUSY)
                * Math.min(
                    1,
                    pair.more(Counter.DOUBLE_INSTRUCTIONS)
                        / Math.max(1, pair.more(Counter.INSTRUCTIONS)));
    double moving =
        pair.after().globalMemory()
            * LaunchPair.due(
                Math.min(
                    2,
                    neededSectorsRatio()
                        / Math.max(
                            1, pair.after().threads() / Math.max(1, pair.before().threads()))));
    return new Cause(
        Cause.Mechanism.PRECISION,
        after > Math.max(2 * before, STRAY_DOUBLES) ? Math.max(computing, moving) : 0,
        "It now computes in double precision"
            + pair.at(Counter.DOUBLE_INSTRUCTIONS)
            + ". Look for a double, a constant with no f, or a function such as sqrt in place of sqrtf.");
  }

  double neededSectorsRatio() {
    ToDoubleFunction<KernelLaunch> needed =
        side -> side.get(Counter.GLOBAL_SECTORS) - side.get(Counter.EXCESS_SECTORS);
    return needed.applyAsDouble(pair.base()) > 0
        ? needed.applyAsDouble(pair.head()) / needed.applyAsDouble(pair.base())
        : 1;
  }

  /** Idle lanes cost only if they have multiplied the warps' instructions. */
  private Cause divergence() {
    double filled = pair.after().filledLanes() / pair.before().filledLanes();
    double idler = filled / pair.ratio(Counter.THREADS_PER_INSTRUCTION);
    double nanos =
        pair.after().slackBeside(Counter.DEVICE_MEMORY_BUSY, Counter.ATOMIC_BUSY)
            * LaunchPair.due(Math.min(idler, pair.ratio(Counter.INSTRUCTIONS)));
    return new Cause(
        Cause.Mechanism.DIVERGENCE,
        nanos,
        "Its warps now diverge%s: an instruction runs for %s of their 32 threads, where it ran for %s. Give neighbouring threads the same branches and equally long loops."
            .formatted(
                pair.at(
                    line ->
                        line.count(Counter.INSTRUCTIONS)
                            * (Bounds.WARP_THREADS - line.count(Counter.THREADS_PER_INSTRUCTION))),
                LaunchPair.whole(pair.head().get(Counter.THREADS_PER_INSTRUCTION)),
                LaunchPair.whole(pair.base().get(Counter.THREADS_PER_INSTRUCTION))));
  }

  /** All that more instructions or more bytes can cost, whatever has brought them about. */
  Cause work() {
    double instructions = pair.ratio(Counter.INSTRUCTIONS);
    double bytes = pair.ratio(Counter.DEVICE_MEMORY_BYTES);
    double accesses = neededSectorsRatio();
    double computing =
        (pair.head().nanos() - pair.after().stalled(Counter.GLOBAL_STALLS))
            * LaunchPair.due(instructions);
    double issuing =
        Math.max(computing, pair.after().busy(Counter.COMPUTE_BUSY) * LaunchPair.due(instructions));
    double accessing = pair.after().globalMemory() * LaunchPair.due(accesses);
    double fetching = pair.after().busy(Counter.DEVICE_MEMORY_BUSY) * LaunchPair.due(bytes);
    double most = Doubles.max(issuing, accessing, fetching);
    String text;
    if (most == issuing) {
      String at = pair.at(Counter.INSTRUCTIONS);
      text =
          "It executes "
              + Words.times(instructions)
              + " the instructions"
              + (at.isEmpty() ? "." : ", and has gained most" + at + ".");
    } else if (accessing >= fetching / 2) {
      text =
          "It accesses %s as much global memory%s."
              .formatted(Words.times(accesses), pair.at(Counter.GLOBAL_SECTORS));
    } else {
      text =
          "It moves %s the bytes of the device's memory for much the same accesses, so the caches help less. Use each piece of data while it is still there."
              .formatted(Words.times(bytes));
    }
    return new Cause(Cause.Mechanism.WORK, most, text);
  }
}
