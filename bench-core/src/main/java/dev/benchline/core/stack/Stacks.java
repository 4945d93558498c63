package dev.benchline.core.stack;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.benchline.core.Internal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A weight for each call stack, such as its samples or its instructions. The outermost frame comes
 * first.
 */
public record Stacks(Map<List<Frame>, Double> weights) {
  public static final Stacks NONE = new Stacks(Map.of());

  @Internal
  public static Frame innermost(List<Frame> stack) {
    return stack.get(stack.size() - 1);
  }

  public double total() {
    return sum(stack -> true);
  }

  public double sum(Predicate<List<Frame>> wanted) {
    return weights.entrySet().stream()
        .filter(one -> wanted.test(one.getKey()))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }

  public Stacks times(double factor) {
    return new Stacks(
        ImmutableMap.copyOf(Maps.transformValues(weights, weight -> weight * factor)));
  }

  public Stacks plus(Stacks other) {
    Map<List<Frame>, Double> all = new LinkedHashMap<>(weights);
    other.weights.forEach((stack, weight) -> all.merge(stack, weight, Double::sum));
    return new Stacks(all);
  }

  public Stacks only(Predicate<List<Frame>> wanted) {
    return new Stacks(ImmutableMap.copyOf(Maps.filterKeys(weights, wanted::test)));
  }

  public Stream<Frame> frames() {
    return weights.keySet().stream().flatMap(List::stream);
  }

  /** The weights added up by a key. */
  public <K> Map<K, Double> by(Function<List<Frame>, K> key) {
    Map<K, Double> sums = new LinkedHashMap<>();
    weights.forEach((stack, weight) -> sums.merge(key.apply(stack), weight, Double::sum));
    return sums;
  }
}
