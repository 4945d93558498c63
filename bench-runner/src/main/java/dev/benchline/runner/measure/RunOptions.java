package dev.benchline.runner.measure;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import dev.benchline.core.Internal;
import dev.benchline.core.pair.Referee;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Revision;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.plan.VariantChoice;
import dev.benchline.runner.run.RunSettings;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a run builds, and how long it measures. Each setter returns this object. */
public final class RunOptions {
  List<VariantChoice> variants = List.of(VariantChoice.of(Variant.PLAIN));
  Source source = Source.WORKING_TREE;
  private UnaryOperator<Revision> naming = UnaryOperator.identity();
  private int minCalls = 10;
  private Duration minTime = Duration.ofMillis(500);
  private @Nullable Duration settlingTime;
  private boolean profile;
  private boolean counters;
  @Nullable String anchor;
  @Nullable Referee referee;

  /** The variants to measure, whose calls are interleaved. The first is the baseline. */
  public RunOptions variants(List<Variant> all) {
    return choices(Lists.transform(all, VariantChoice::of));
  }

  /** As {@link #variants}, for those that each revision defines for itself. */
  @Internal
  public RunOptions choices(List<VariantChoice> all) {
    checkArgument(!all.isEmpty());
    variants = List.copyOf(all);
    return this;
  }

  public RunOptions source(Source measured) {
    source = measured;
    return this;
  }

  /** Changes what the run is recorded as, such as to {@code found -> Revision.label("nightly")}. */
  public RunOptions recordAs(UnaryOperator<Revision> change) {
    naming = change;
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

  /** Also counts the instructions, cache misses and branch misses of one call, after the timing. */
  public RunOptions counters(boolean count) {
    counters = count;
    return this;
  }

  /**
   * Also measures each timing in pairs with this revision; see {@link Measurement#ANCHOR_RATIO}.
   */
  public RunOptions anchor(String revision) {
    anchor = revision;
    return this;
  }

  /** The variants are those of a sweep, whose winners this judges. */
  @Internal
  public RunOptions sweep(Referee judge) {
    referee = judge;
    return this;
  }

  @Internal
  public RunSettings settings() {
    return new RunSettings(naming, minCalls, minTime, settlingTime, profile, counters);
  }
}
