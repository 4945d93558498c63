package dev.benchline.core.pass;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.util.List;
import java.util.Map;

/** Pass timings as series of history, so that it shows when a pass got slow. */
@Internal
public final class PassSeries {
  /** The start of the metric for a pass's self time, as in {@code pass.GVNPass}. */
  public static final String METRIC = "pass.";

  private PassSeries() {}

  /**
   * A measurement for each pass, with a sample from each repeat of the compile: CPU time where the
   * logs have it.
   *
   * @param program names the series, but for its metric
   */
  public static List<Measurement> of(List<PassLog> repeats, Series program, String machine) {
    ListMultimap<String, Double> nanos = MultimapBuilder.treeKeys().arrayListValues().build();
    repeats.forEach(
        log -> log.passes().forEach(pass -> nanos.put(pass.name(), pass.steadiestNanos())));
    return nanos.keySet().stream()
        .map(
            pass ->
                new Measurement(
                    program.withMetric(METRIC + pass),
                    machine,
                    Unit.NANOSECONDS,
                    new Outcome.Measured(
                        Samples.concat(nanos.get(pass).stream().map(Samples::of).toList())),
                    Map.of()))
        .toList();
  }
}
