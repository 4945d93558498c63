package dev.benchline.runner.run;

import dev.benchline.core.result.Revision;
import dev.benchline.core.result.Run;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.process.Exits;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How long a run measures, and what it is recorded as. {@code RunOptions}, which builds it, says
 * what each part means.
 */
public record RunSettings(
    UnaryOperator<Revision> naming,
    int minCalls,
    Duration minTime,
    @Nullable Duration settlingTime,
    boolean profile,
    boolean counters) {

  /** The run with these options written into it. The first variant is the baseline. */
  Run describe(Run run, List<Variant> variants) {
    Map<String, String> settings = new HashMap<>(run.settings());
    settings.put("minCalls", Integer.toString(minCalls));
    settings.put("minTime", Exits.seconds(minTime));
    Optional.ofNullable(settlingTime)
        .ifPresent(time -> settings.put("settlingTime", Exits.seconds(time)));
    if (variants.size() > 1) {
      Variant first = variants.get(0);

      settings.put(Run.BASELINE, first.name().isEmpty() ? first.backend() : first.name());
    }
    return run.toBuilder().revision(naming.apply(run.revision())).settings(settings).build();
  }
}
