package dev.benchline.app;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.BenchlineException;
import dev.benchline.runner.measure.RunOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@link Benchline#run} measures. */
public final class RunRequest extends SuiteRequest<RunRequest> {
  List<String> backends = List.of();
  List<String> variants = List.of();
  @Nullable String baseline;
  @Nullable String revision;
  Attribution recordAs = Attribution.AS_FOUND;
  boolean record = true;
  final Map<String, List<String>> sweeps = new LinkedHashMap<>();
  RunOptions options = new RunOptions();

  /** Takes files, folders and the names of commands; with none, all that the project has. */
  public RunRequest(String... paths) {
    super(List.of(paths));
  }

  /** Measures these backends side by side. */
  @CanIgnoreReturnValue
  public RunRequest backends(List<String> value) {
    backends = value;
    return this;
  }

  /** Measures these variants of {@code benchline.toml} side by side. */
  @CanIgnoreReturnValue
  public RunRequest variants(List<String> value) {
    variants = value;
    return this;
  }

  /**
   * Measures a variant for each value of a macro, constant or tuning parameter. Several sweeps
   * multiply.
   */
  @CanIgnoreReturnValue
  public RunRequest sweep(String name, List<String> values) {
    if (!name.matches("[\\w.-]+")
        || values.isEmpty()
        || values.stream().anyMatch(value -> value.isBlank() || value.contains(","))) {
      throw new BenchlineException("write a sweep as NAME=A,B, as in --sweep TILE=8,16,32");
    } else if (sweeps.put(name, values.stream().distinct().toList()) != null) {
      throw new BenchlineException(name + " is swept twice; give all its values at once");
    }
    return this;
  }

  /** The variant or backend that speed-ups are over. By default it is the first. */
  @CanIgnoreReturnValue
  public RunRequest baseline(@Nullable String value) {
    baseline = value;
    return this;
  }

  /** Builds and measures this revision, in place of the working tree. */
  @CanIgnoreReturnValue
  public RunRequest revision(@Nullable String value) {
    revision = value;
    return this;
  }

  @CanIgnoreReturnValue
  public RunRequest recordAs(Attribution value) {
    recordAs = value;
    return this;
  }

  /** False keeps the run out of history. */
  @CanIgnoreReturnValue
  public RunRequest record(boolean value) {
    record = value;
    return this;
  }

  /**
   * How long to measure, and whether to profile. The request itself chooses the variants and the
   * revision.
   */
  @CanIgnoreReturnValue
  public RunRequest options(RunOptions value) {
    options = value;
    return this;
  }
}
