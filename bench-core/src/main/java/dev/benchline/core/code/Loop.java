package dev.benchline.core.code;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import dev.benchline.core.Internal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An innermost loop. Its last instruction jumps back to its first. */
@Internal
public record Loop(List<Instruction> body) {
  /** In the order of the code. */
  static List<Loop> innermostOf(List<Instruction> code) {
    Map<String, Integer> places = new HashMap<>();
    List<Range<Integer>> jumpsBack = new ArrayList<>();
    for (int i = 0; i < code.size(); i++) {
      for (String label : code.get(i).labels()) {
        places.put(label, i);
      }
      Integer start = code.get(i).target().map(places::get).orElse(null);
      if (start != null) {
        jumpsBack.add(Range.closed(start, i));
      }
    }
    jumpsBack.sort(comparingInt(range -> range.upperEndpoint() - range.lowerEndpoint()));
    RangeMap<Integer, Loop> loops = TreeRangeMap.create();
    for (Range<Integer> range : jumpsBack) {
      List<Instruction> body = code.subList(range.lowerEndpoint(), range.upperEndpoint() + 1);
      if (loops.subRangeMap(range).asMapOfRanges().isEmpty()) {
        onCycle(body).ifPresent(loop -> loops.put(range, loop));
      }
    }
    return List.copyOf(loops.asMapOfRanges().values());
  }

  /**
   * A cold path at the function's end also jumps backwards. It is not a loop, since its target does
   * not lead to it.
   */
  private static Optional<Loop> onCycle(List<Instruction> range) {
    List<Instruction> reached = new ArrayList<>();
    Set<String> targets = new HashSet<>();
    boolean live = true;
    boolean lastIsLive = false;
    for (Instruction instruction : range) {
      lastIsLive = live || instruction.labels().stream().anyMatch(targets::contains);
      if (lastIsLive) {
        reached.add(instruction);
        instruction.target().ifPresent(targets::add);
      }
      live = lastIsLive && instruction.fallsThrough();
    }
    return lastIsLive ? Optional.of(new Loop(reached)) : Optional.empty();
  }

  /** The width of its widest arithmetic, or 0 if it is scalar. */
  public int vectorBits() {
    return body.stream().mapToInt(Instruction::vectorBits).max().orElse(0);
  }

  /**
   * The {@code FILE:LINE} of the jump back, which lies in the loop's head or body; empty if not
   * known.
   */
  public String source() {
    return body.get(body.size() - 1).source();
  }
}
