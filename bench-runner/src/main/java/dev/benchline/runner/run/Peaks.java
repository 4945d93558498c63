package dev.benchline.runner.run;

import com.google.common.collect.Lists;
import dev.benchline.core.Hashes;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.runner.build.Cache;
import java.nio.file.Path;
import java.util.List;

/** The most operations and bytes that each machine was measured to get through in a second. */
public record Peaks(Cache cache) {
  private Path file(String machine, String work) {
    return cache.location("peaks", Hashes.of(machine)).resolve(work);
  }

  /**
   * Keeps the rates of the best calls of a run of the kernels that {@code doctor} has, and gives
   * them.
   */
  public List<Measurement> keep(Run run) {
    List<Measurement> best =
        run.measurements().stream()
            .filter(one -> one.series().isTime() && one.best().isPresent())
            .map(one -> one.with(new Outcome.Measured(Samples.of(one.best().getAsDouble()))))
            .toList();
    for (Measurement timing : best) {
      for (String work : List.of(Measurement.FLOPS, Measurement.BYTES)) {
        timing
            .perSecond(work)
            .ifPresent(
                rate -> Cache.writeText(file(timing.machine(), work), Long.toString((long) rate)));
      }
    }
    return best;
  }

  /**
   * Each timing that declares its work gets its machine's peaks, so that a report can be made
   * anywhere.
   */
  public Run addTo(Run run) {
    return run.toBuilder()
        .measurements(
            Lists.transform(
                run.measurements(),
                one ->
                    one.amount(Measurement.FLOPS).isEmpty()
                        ? one
                        : with(
                            with(one, Measurement.FLOPS, Measurement.PEAK_FLOPS),
                            Measurement.BYTES,
                            Measurement.PEAK_BYTES)))
        .build();
  }

  private Measurement with(Measurement timing, String work, String key) {
    String rate = Cache.readText(file(timing.machine(), work));
    return rate.isEmpty() ? timing : timing.withDetail(key, rate);
  }
}
