package dev.benchline.runner.harness.cpp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.runner.harness.BenchmarkSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UserCountersTest {
  private static List<Measurement> sample(int iterations) {
    Series timing = BenchmarkSet.series("work", "");
    return Stream.of(
            Map.entry(Series.TIME, 5.0),
            Map.entry("summed", 3.0 * iterations),
            Map.entry("size", 7.0),
            Map.entry("none", 0.0),
            Map.entry("root", Math.sqrt(iterations)))
        .map(one -> BenchmarkSet.timing(timing.withMetric(one.getKey()), one.getValue()))
        .toList();
  }

  private static List<String> figures(List<Measurement> sample) {
    return sample.stream()
        .map(one -> one.series().metric() + " " + one.best().orElseThrow())
        .toList();
  }

  @Test
  void noFigureDependsOnTheIterations() {
    List<Measurement> judged =
        UserCounters.of(sample(10), sample(160), 16).forEachIteration(sample(77), 77);

    assertThat(figures(judged)).containsExactly("time 5.0", "summed 3.0", "size 7.0", "none 0.0");
    assertThat(judged.get(0).notes()).singleElement().asString().endsWith("root");
  }

  @Test
  void loopsOfOneLengthShowNothingOfTheCounters() {
    assertThat(figures(UserCounters.of(sample(10), sample(10), 1).forEachIteration(sample(77), 77)))
        .containsExactly("time 5.0");
  }
}
