package dev.benchline.compare.crosscheck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.OwnRun;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CrossCheckTest {
  private static Measurement figure(
      String name, String dataset, String metric, Unit unit, double... samples) {
    return new Measurement(
        new Series(name, dataset, "", "", metric),
        "",
        unit,
        new Outcome.Measured(Samples.of(samples)),
        Map.of());
  }

  private static Measurement time(String name, double... nanos) {
    return figure(name, "", Series.TIME, Unit.NANOSECONDS, nanos);
  }

  private static OwnRun own(String set, Measurement... measurements) {
    return new OwnRun(set, "bench", List.of(measurements), "");
  }

  private static CrossCheck check(List<Measurement> benchline, OwnRun... own) {
    return CrossCheck.of(
        Run.startedAt(Instant.EPOCH).measurements(benchline).build(), List.of(own));
  }

  private static List<String> states(CrossCheck check) {
    return check.rows().stream().map(row -> row.series().label() + " " + row.state()).toList();
  }

  @Test
  void everyBenchmarkOfEitherRunHasARowAndTheGravestComeFirst() {
    Outcome skipped = new Outcome.Skipped("no GPU");
    CrossCheck check =
        check(
            List.of(
                time("close", 109),
                time("far", 50, 51),
                time("wide", 80, 81),
                time("ours", 1),
                time("skipped-by-both", 1).with(skipped),
                time("skipped", 1).with(skipped),
                time("broken", 1).with(new Outcome.Failed(Outcome.Cause.ERROR, "boom"))),
            own(
                "",
                time("close", 100),
                time("far", 100, 101),
                time("wide", 70, 100, 140),
                time("theirs", 1),
                time("skipped", 1),
                time("broken", 1),
                figure("close", "", "allocs/op", Unit.COUNT, 3)));

    assertThat(states(check))
        .containsExactly(
            "broken failed",
            "skipped missing",
            "theirs missing",
            "ours extra",
            "far disagrees",
            "wide noisy",
            "close agrees");
    assertThat(check.hasFailure()).isTrue();
  }

  @Test
  void aThroughputIsComparedAsTheTimeOfOneOperation() {
    Measurement rate = figure("sum", "", Series.VALUE, new Unit("ops/s", false), 4e6);

    assertThat(states(check(List.of(time("sum", 250)), own("", rate))))
        .containsExactly("sum agrees");
  }

  @Test
  void namesakesAreMatchedByTheirSets() {
    CrossCheck check =
        check(
            List.of(
                figure("sum", "a", Series.TIME, Unit.NANOSECONDS, 10),
                figure("sum", "b", Series.TIME, Unit.NANOSECONDS, 90)),
            own("b", time("sum", 90)),
            own("a", time("sum", 10)));

    assertThat(states(check)).containsExactly("sum a agrees", "sum b agrees");
    assertThat(check.hasFailure()).isFalse();
  }
}
