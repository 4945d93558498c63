package dev.benchline.compare.explain;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableList;
import dev.benchline.compare.gpu.Cause;
import dev.benchline.compare.gpu.KernelChange;
import dev.benchline.core.code.Instruction;
import dev.benchline.core.code.Routine;
import dev.benchline.core.pair.SideInspector;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Why the kernel that has the extra time is slower, from its counters or else from its code and
 * launch.
 */
record GpuFindings(Investigation investigation, SideInspector.Both sides) {

  /** A kind of PTX instruction whose coming or going is a likely cause. */
  private record Sign(Cause.Mechanism mechanism, String mnemonics, String noun, boolean isLoss) {}

  private static final ImmutableList<Sign> SIGNS =
      ImmutableList.of(
          new Sign(
              Cause.Mechanism.TENSOR_CORES,
              "(w|wg)?mma\\..*|tcgen05\\.mma.*",
              "tensor instructions",
              true),
          new Sign(
              Cause.Mechanism.ATOMICS,
              "(atom|red)\\.(?!.*shared).*",
              "atomic operations on global memory",
              false),
          new Sign(
              Cause.Mechanism.LOCAL_MEMORY, "(ld|st)\\.local.*", "accesses to local memory", false),
          new Sign(
              Cause.Mechanism.PRECISION,
              "(?!mov|ld|st).*\\.f64.*",
              "instructions on doubles",
              false));

  List<Finding> all() {
    KernelTimes times = investigation.kernels();
    boolean isNew = !times.slowerKernel().isEmpty() && times.itsCounterpart().isEmpty();
    Optional<List<Finding>> counted =
        isNew
            ? Optional.of(List.of())
            : investigation.attempt(
                "the GPU's counters",
                () ->
                    KernelChange.between(
                            sides.base().counters(times.itsCounterpart()),
                            sides.head().counters(times.slowerKernel()))
                        .map(change -> counted(change, times)));
    return counted.orElseGet(this::unmeasured);
  }

  private List<Finding> counted(KernelChange change, KernelTimes times) {
    List<Finding> causes = GpuEvidence.findings(change, times.leadingShare());
    return !causes.isEmpty() || change.base().isEmpty()
        ? causes
        : List.of(
            new Finding(
                Finding.Rank.ON_DEVICE,
                Evidence.Kind.KERNEL,
                change.function(),
                GpuEvidence.NO_CAUSE,
                GpuEvidence.exhibits(change)));
  }

  private List<Finding> unmeasured() {
    Optional<KernelChange> traced =
        investigation.attempt(
            "the launches",
            () -> KernelChange.between(sides.base().launches(), sides.head().launches()));
    String kernel = traced.map(KernelChange::function).orElse("");
    Stream<Cause> inCode =
        investigation.code().stream()
            .flatMap(code -> code.run().stream())
            .filter(function -> function.names().name().contains(kernel))
            .flatMap(
                function ->
                    Stream.concat(
                        spills(function).stream(),
                        SIGNS.stream().flatMap(sign -> seen(sign, function).stream())));
    return Stream.concat(
            inCode, traced.stream().flatMap(change -> change.launchDifferences().stream()))
        .collect(toMap(Cause::mechanism, cause -> cause, (first, later) -> first, TreeMap::new))
        .values()
        .stream()
        .map(cause -> GpuEvidence.finding(cause, kernel.isEmpty() ? "kernel" : kernel, List.of()))
        .toList();
  }

  private static Optional<Cause> seen(Sign sign, FunctionChange function) {
    long before = count(sign, function.base());
    long after = count(sign, function.head());
    boolean hasChanged =
        !function.base().isEmpty()
            && !function.head().isEmpty()
            && (sign.isLoss ? after == 0 && before > 0 : after > before);
    return Optional.of(
            new Cause(
                sign.mechanism,
                0,
                "Its code has %d %s where it had %d.".formatted(after, sign.noun, before)))
        .filter(unused -> hasChanged);
  }

  private static long count(Sign sign, List<Routine> routines) {
    return routines.stream()
        .flatMap(routine -> routine.instructions().stream())
        .map(Instruction::mnemonic)
        .filter(Pattern.compile(sign.mnemonics).asMatchPredicate())
        .count();
  }

  private static Optional<Cause> spills(FunctionChange function) {
    long bytes = function.gain(FunctionChange.Count.SPILLED_BYTES);
    return Optional.of(
            new Cause(
                Cause.Mechanism.LOCAL_MEMORY,
                0,
                "It spills " + bytes + " more bytes of registers to local memory."))
        .filter(unused -> bytes > 0);
  }
}
