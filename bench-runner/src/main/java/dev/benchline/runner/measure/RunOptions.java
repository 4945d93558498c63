package dev.benchline.runner.measure;

import static com.google.common.base.Preconditions.checkArgument;

import dev.benchline.core.result.Revision;
import dev.benchline.runner.backend.Variant;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a run builds, and how long it measures. Each setter returns this object. */
public final class RunOptions {
  List<Variant> variants = List.of(Variant.PLAIN);
  Revision revision = Revision.UNKNOWN;
  int minCalls = 10;
  Duration minTime = Duration.ofMillis(500);
  @Nullable Duration settlingTime;
  boolean profile;

  /** The variants to measure, whose calls are interleaved. */
  public RunOptions variants(List<Variant> all) {
    checkArgument(!all.isEmpty());
    variants = List.copyOf(all);
    return this;
  }

  /** What to record the run as. */
  public RunOptions revision(Revision measured) {
    revision = measured;
    return this;
  }

  public RunOptions minCalls(int calls) {
    checkArgument(calls > 0);
    minCalls = calls;
    return this;
  }

  /** The least wall time to spend on each dataset. */
  public RunOptions minTime(Duration time) {
    minTime = time;
    return this;
  }

  /** How much longer to measure a figure that has not settled; by default, as long again. */
  public RunOptions settlingTime(Duration limit) {
    settlingTime = limit;
    return this;
  }

  /**
   * Also keeps a profile of one call, made by a second server so that it costs the timing nothing.
   */
  public RunOptions profile(boolean keep) {
    profile = keep;
    return this;
  }
}
