package dev.benchline.runner.measure;

import com.google.common.collect.Maps;
import dev.benchline.core.Fixtures;
import dev.benchline.core.result.Measurement;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** Short runs of real programs. */
final class Trials {
  static final Path RUNNERS = Fixtures.CHECKOUT.resolve("bench-runner/src/test/fixtures");

  private Trials() {}

  static RunOptions briefly() {
    return new RunOptions().minCalls(3).minTime(Duration.ZERO).settlingTime(Duration.ZERO);
  }

  static Suite suite(Path root, String... names) {
    return new Suite(Stream.of(names).map(name -> root.resolve(name).toString()).toList())
        .root(root);
  }

  /** The timings, by benchmark and dataset with a space between. */
  static Map<String, Measurement> timings(RunResult result) {
    return Maps.uniqueIndex(
        result.run().measurements().stream().filter(m -> m.series().isTime()).toList(),
        m -> (m.series().benchmark() + " " + m.series().dataset()).strip());
  }

  /** "ok", or the cause and the message. */
  static Map<String, String> outcomes(RunResult result) {
    return Maps.transformValues(
        timings(result),
        m -> m.failure().map(failed -> failed.cause() + ": " + failed.message()).orElse("ok"));
  }
}
