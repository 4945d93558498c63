package dev.benchline.app;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.result.Shard;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.measure.Suite;
import dev.benchline.runner.source.VariantChoice;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which benchmarks a workflow takes.
 *
 * @param <R> the request's own class, which each setter returns
 */
public abstract sealed class SuiteRequest<R extends SuiteRequest<R>>
    permits RunRequest, AbRequest, BisectRequest, CaptureRequest {
  final List<String> paths;
  String backend = "";
  Variant common = Variant.PLAIN;
  @Nullable String variant;
  Consumer<Suite> adjustments = suite -> {};
  @Nullable Shard shard;
  @Nullable String durations;
  @Nullable String harness;
  String build = "";
  @Nullable String run;
  boolean coldCache;

  SuiteRequest(List<String> paths) {
    this.paths = List.copyOf(paths);
  }

  /** By default, each file's extension picks the backend. */
  @CanIgnoreReturnValue
  public R backend(String value) {
    backend = value;
    return self();
  }

  /** The compiler, flags and variables that every variant and side starts from. */
  @CanIgnoreReturnValue
  public R common(Variant value) {
    common = value;
    return self();
  }

  /** A variant of {@code benchline.toml}. */
  @CanIgnoreReturnValue
  public R variant(@Nullable String name) {
    variant = name;
    return self();
  }

  /**
   * Narrows the suite, or changes how it is started and checked. This wins over {@code
   * benchline.toml}.
   */
  @CanIgnoreReturnValue
  public R suite(Consumer<Suite> adjustment) {
    adjustments = adjustments.andThen(adjustment);
    return self();
  }

  /**
   * Takes one part of the suite. {@code earlierResults} names files by whose durations the parts
   * are balanced.
   */
  @CanIgnoreReturnValue
  public R shard(@Nullable Shard part, @Nullable String earlierResults) {
    shard = part;
    durations = earlierResults;
    return self();
  }

  /**
   * Measures a shell command in place of the project's benchmarks. {@code build} may be empty. Both
   * run in each side's copy of the folder that was opened.
   */
  @CanIgnoreReturnValue
  public R command(String buildLine, String runLine) {
    build = buildLine;
    run = runLine;
    return self();
  }

  /** Takes the benchmarks of this harness, whatever else the project has. */
  @CanIgnoreReturnValue
  public R harness(@Nullable String name) {
    harness = name;
    return self();
  }

  /** Empties the caches before every call. The timings are then a series of their own. */
  @CanIgnoreReturnValue
  public R coldCache(boolean value) {
    coldCache = value;
    return self();
  }

  VariantChoice cooled(VariantChoice choice) {
    return coldCache ? choice.withColdCache() : choice;
  }

  VariantChoice choice() {
    VariantChoice plain =
        VariantChoice.of(backend.isEmpty() ? common : common.withBackend(backend));
    return cooled(variant == null ? plain : plain.named(variant));
  }

  @SuppressWarnings("unchecked")
  private R self() {
    return (R) this;
  }
}
