package dev.benchline.runner.measure;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import dev.benchline.core.Internal;
import dev.benchline.core.pair.SignificanceTest;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.exec.Exits;
import dev.benchline.runner.run.RunJob;
import dev.benchline.runner.sampling.Convergence;
import dev.benchline.runner.source.VariantChoice;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  final Set<RunJob.Extra> extras = EnumSet.noneOf(RunJob.Extra.class);
  @Nullable String anchor;
  @Nullable SignificanceTest sweepTest;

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
    return with(RunJob.Extra.PROFILE, keep);
  }

  /** Also counts the instructions, cache misses and branch misses of one call, after the timing. */
  public RunOptions counters(boolean count) {
    return with(RunJob.Extra.COUNTERS, count);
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
  public RunOptions sweep(SignificanceTest judge) {
    sweepTest = judge;
    return this;
  }

  private RunOptions with(RunJob.Extra extra, boolean wanted) {
    extras.remove(extra);
    if (wanted) {
      extras.add(extra);
    }
    return this;
  }

  @Internal
  public Convergence convergence() {
    return new Convergence(minCalls, minTime, settlingTime);
  }

  /** The run with these options written into it. The first variant is the baseline. */
  Run describe(Run run, List<Variant> measured) {
    Map<String, String> settings = new HashMap<>(run.settings());
    settings.put("minCalls", Integer.toString(minCalls));
    settings.put("minTime", Exits.seconds(minTime));
    Optional.ofNullable(settlingTime)
        .ifPresent(time -> settings.put("settlingTime", Exits.seconds(time)));
    if (measured.size() > 1) {
      Variant first = measured.get(0);
      settings.put(Run.BASELINE, first.name().isEmpty() ? first.backend() : first.name());
    }
    return run.toBuilder().revision(naming.apply(run.revision())).settings(settings).build();
  }
}
