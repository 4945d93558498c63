package dev.benchline.runner.benchmark.server;

import dev.benchline.core.value.StoredValue;
import dev.benchline.runner.benchmark.Output;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a workload's result is held to.
 *
 * @param values null unless they are known before the call
 */
public record Expectation(Output.Basis basis, @Nullable List<StoredValue> values) {
  static final Expectation NOTHING = new Expectation(Output.Basis.NONE, null);
}
