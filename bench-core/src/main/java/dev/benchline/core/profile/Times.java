package dev.benchline.core.profile;

import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;

/**
 * The figures of some calls, in nanoseconds. All but {@code inclusive} leave out the time of the
 * calls that were made inside them. A file that holds only totals may lack the last three.
 */
public record Times(
    long calls,
    long total,
    long inclusive,
    OptionalDouble median,
    OptionalDouble min,
    OptionalDouble max) {
  public static final Times NONE =
      new Times(0, 0, 0, OptionalDouble.empty(), OptionalDouble.empty(), OptionalDouble.empty());

  public OptionalDouble mean() {
    return calls == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) total / calls);
  }

  /** Merges two sets of calls. The median is lost, since it cannot be derived from two medians. */
  public Times plus(Times other) {
    if (calls == 0 || other.calls == 0) {
      return calls == 0 ? other : this;
    }
    return new Times(
        calls + other.calls,
        total + other.total,
        inclusive + other.inclusive,
        OptionalDouble.empty(),
        both(min, other.min, Math::min),
        both(max, other.max, Math::max));
  }

  private static OptionalDouble both(
      OptionalDouble one, OptionalDouble other, DoubleBinaryOperator pick) {
    return one.isPresent() && other.isPresent()
        ? OptionalDouble.of(pick.applyAsDouble(one.getAsDouble(), other.getAsDouble()))
        : OptionalDouble.empty();
  }
}
