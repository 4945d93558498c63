package dev.benchline.runner.backend;

import com.google.common.primitives.Ints;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import java.util.List;
import java.util.Optional;

/** What {@code nvidia-smi} says of the first GPU. */
@Internal
public final class Nvidia {
  private Nvidia() {}

  public static String requireName(Variant variant, Tools tools) throws BenchmarkFailure {
    return query("name", variant, tools)
        .orElseThrow(
            () ->
                new BenchmarkFailure(
                    Outcome.Cause.TOOLCHAIN,
                    "no NVIDIA GPU was found. Install NVIDIA's driver, and check that nvidia-smi lists the card"));
  }

  /** Such as 90. */
  public static Optional<Integer> computeCapability(Variant variant, Tools tools) {
    return query("compute_cap", variant, tools)
        .map(number -> Ints.tryParse(number.replace(".", "")));
  }

  private static Optional<String> query(String field, Variant variant, Tools tools) {
    try {
      return tools
          .ask(
              Command.of(
                  List.of("nvidia-smi", "--query-gpu=" + field, "--format=csv,noheader"),
                  variant.environment()))
          .lines()
          .findFirst()
          .map(String::strip);
    } catch (BenchmarkFailure noDriver) {
      return Optional.empty();
    }
  }
}
