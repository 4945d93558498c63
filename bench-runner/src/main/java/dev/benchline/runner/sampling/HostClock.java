package dev.benchline.runner.sampling;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts timings that were taken by different clocks on the one that all have, the host's. */
final class HostClock {
  private HostClock() {}

  /** A timing and its other metrics, with the host's time in the place of a device's. */
  static List<Measurement> of(List<Measurement> measurements) {
    Measurement timing = measurements.get(0);
    Optional<Measurement> byHost = measurements.stream().filter(HostClock::isHostTime).findFirst();
    if (timing.clock() == Measurement.Clock.HOST || byHost.isEmpty()) {
      return measurements;
    }
    return Stream.concat(
            Stream.of(timing.with(byHost.get().outcome()).withClock(Measurement.Clock.HOST)),
            measurements.stream().skip(1).filter(one -> !isHostTime(one)))
        .toList();
  }

  static boolean isHostTime(Measurement figure) {
    return figure.series().metric().equals(Series.HOST_TIME);
  }
}
