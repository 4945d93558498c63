package dev.benchline.app;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.runner.measure.RunOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link Benchline#run} measures. */
public final class RunRequest extends SuiteRequest<RunRequest> {
  List<String> backends = List.of();
  List<String> variants = List.of();
  @Nullable String baseline;
  @Nullable String revision;
  Attribution recordAs = Attribution.AS_FOUND;
  boolean record = true;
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
