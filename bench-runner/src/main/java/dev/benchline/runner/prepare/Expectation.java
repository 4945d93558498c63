package dev.benchline.runner.prepare;

import dev.benchline.core.value.StoredValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a workload's result is held to.
 *
 * @param values null unless they are known before the call
 */
public record Expectation(Basis basis, @Nullable List<StoredValue> values) {
  static final Expectation NOTHING = new Expectation(Basis.NONE, null);

  public enum Basis {
    NONE,
    /** The test block gives it. */
    STATED,
    /** Other code, another compiler or an unoptimised build makes it. */
    REFERENCE,
    /** The reference came out as the very build that it is to check. */
    OWN_BUILD,
    /** It is the result of the comparison's base. */
    BASE
  }
}
