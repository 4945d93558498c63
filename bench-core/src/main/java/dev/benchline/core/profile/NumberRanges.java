package dev.benchline.core.profile;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.benchline.core.Internal;
import java.util.Collection;

/** Ranks and steps in words. */
@Internal
public final class NumberRanges {
  private static final int MAX_SPELT_OUT = 12;

  private NumberRanges() {}

  /** All of them, with runs written as "0 to 127" where there are many. */
  public static String listed(Collection<Integer> numbers) {
    if (numbers.size() <= MAX_SPELT_OUT) {
      return Joiner.on(", ").join(numbers);
    }
    RangeSet<Long> runs = TreeRangeSet.create();
    numbers.forEach(number -> runs.add(Range.closedOpen((long) number, number + 1L)));
    return runs.asRanges().stream()
        .map(
            run ->
                run.lowerEndpoint()
                    + (run.upperEndpoint() - run.lowerEndpoint() == 1
                        ? ""
                        : " to " + (run.upperEndpoint() - 1)))
        .collect(joining(", "));
  }
}
