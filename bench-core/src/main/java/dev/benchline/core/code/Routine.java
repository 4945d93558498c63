package dev.benchline.core.code;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One function or kernel of the final code. */
@Internal
public final class Routine {
  /** Labels and constants are renumbered by any change before them, and so are Futhark's names. */
  private static final Pattern NUMBERED =
      Pattern.compile("(?<=\\.L[A-Za-z]{0,12})[\\d_]+|(?<=[A-Za-z]_)\\d{4,}\\b");

  private static final Pattern VIRTUAL_REGISTER = Pattern.compile("%(?:f|fd|p|rd|rs|r)\\d+\\b");

  /** What {@code ptxas} made of a kernel. PTX itself has as many registers as it likes. */
  public record Allocation(int registers, long spilledBytes) {}

  private final String name;
  private final List<Instruction> instructions;
  private final List<String> constants;
  private final Optional<Allocation> allocation;
  private final Supplier<List<Loop>> loops;

  Routine(
      String name,
      List<Instruction> instructions,
      List<String> constants,
      Optional<Allocation> allocation) {
    this.name = name;
    this.instructions = List.copyOf(instructions);
    this.constants = List.copyOf(constants);
    this.allocation = allocation;
    this.loops = Suppliers.memoize(() -> Loop.innermostOf(this.instructions));
  }

  private Routine(Routine whole, List<Loop> kept) {
    this.name = whole.name;
    this.instructions = kept.stream().flatMap(loop -> loop.body().stream()).toList();
    this.constants = List.of();
    this.allocation = whole.allocation;
    this.loops = () -> kept;
  }

  /** Only its innermost loops that have one of these {@code FILE:LINE}s; all of it if none has. */
  public Routine loopsAt(Set<String> places) {
    List<Loop> kept =
        loops().stream()
            .filter(
                loop -> loop.body().stream().map(Instruction::source).anyMatch(places::contains))
            .toList();
    return kept.isEmpty() ? this : new Routine(this, kept);
  }

  public String name() {
    return name;
  }

  public List<Instruction> instructions() {
    return instructions;
  }

  public Optional<Allocation> allocation() {
    return allocation;
  }

  public List<Loop> loops() {
    return loops.get();
  }

  /** The instructions of its innermost loops. */
  public Stream<Instruction> inLoops() {
    return loops().stream().flatMap(loop -> loop.body().stream());
  }

  public long registers() {
    return allocation
        .map(real -> (long) real.registers())
        .orElseGet(() -> instructions.stream().flatMap(Instruction::registers).distinct().count());
  }

  /**
   * The loads from and stores to the stack in its innermost loops. Spills are among them, and so
   * are arrays on the stack.
   */
  public long stackAccessesInLoops() {
    boolean hasFramePointer = instructions.stream().anyMatch(Instruction::setsFramePointer);
    return inLoops().filter(instruction -> instruction.touchesStack(hasFramePointer)).count();
  }

  /**
   * Its text, with the labels that are jumped to numbered from 1, and then the constants that it
   * names.
   */
  public List<String> lines() {
    List<String> lines = new ArrayList<>(text(instructions));
    constants.forEach(constant -> lines.add(NUMBERED.matcher(constant).replaceAll("")));
    allocation.ifPresent(
        real ->
            lines.add(real.registers() + " registers, " + real.spilledBytes() + " bytes spilled"));
    return lines;
  }

  /** The text of its innermost loops alone. */
  public List<String> loopLines() {
    return text(inLoops().toList());
  }

  private static List<String> text(List<Instruction> instructions) {
    Set<String> targets =
        instructions.stream()
            .flatMap(instruction -> instruction.target().stream())
            .collect(toSet());
    Map<String, String> labels = new HashMap<>();
    instructions.stream()
        .flatMap(instruction -> instruction.labels().stream())
        .filter(targets::contains)
        .forEach(label -> labels.put(label, "L" + (labels.size() + 1)));
    List<String> lines = new ArrayList<>();
    for (Instruction instruction : instructions) {
      instruction.labels().stream()
          .filter(labels::containsKey)
          .forEach(label -> lines.add(labels.get(label) + ":"));
      String operands =
          instruction
              .target()
              .filter(labels::containsKey)
              .map(
                  label -> instruction.operands().replace(label, requireNonNull(labels.get(label))))
              .orElse(instruction.operands());
      lines.add(("  " + instruction.mnemonic() + " " + operands).stripTrailing());
    }

    return lines.stream().map(line -> NUMBERED.matcher(line).replaceAll("")).toList();
  }

  /**
   * Ignores labels and register numbers, so that one new instruction does not make every later line
   * differ.
   */
  public static String outline(String line) {
    return VIRTUAL_REGISTER.matcher(line).replaceAll("%").replaceAll("\\bL\\d+", "L");
  }
}
