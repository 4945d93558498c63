package dev.benchline.runner.source;

import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Variant;
import org.jspecify.annotations.Nullable;

/**
 * One variant of a checkout, with the files that its kernels are compiled from.
 *
 * @param given the variant with its paths as the user wrote them
 * @param variant the same with this side's paths
 * @param failure why nothing of it can be built, if so
 */
public record Setup(
    Variant given, Variant variant, SideFiles files, @Nullable BenchmarkFailure failure) {
  public void requireReady() throws BenchmarkFailure {
    if (failure != null) {
      throw failure;
    }
  }
}
