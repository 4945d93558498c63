package dev.benchline.runner.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.runner.measure.RunOptions;
import java.time.Duration;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SamplerTest {
  private static final long MILLISECOND = 1_000_000;

  private static Sampler sample(RunOptions options, IntToDoubleFunction nanos) {
    Sampler sampler = new Sampler(options.settings());
    for (int call = 0; !sampler.isDone(); call++) {
      sampler.add(nanos.applyAsDouble(call), MILLISECOND, false);
    }
    return sampler;
  }

  @Test
  void aSteadyFigureStopsAtTheLeastTime() {
    Sampler sampler = sample(new RunOptions(), call -> 1e6 + call % 7);

    assertThat(sampler.samples().count()).isEqualTo(500);
    assertThat(sampler.hasSettled()).isTrue();
  }

  @Test
  void aDriftingFigureGetsAsLongAgainAndIsReportedAsUnsettled() {
    Sampler sampler = sample(new RunOptions(), call -> 1e6 + call * 1e4);

    assertThat(sampler.samples().count()).isEqualTo(1000);
    assertThat(sampler.hasSettled()).isFalse();
  }

  @Test
  void theLimitForSettlingIsInSeconds() {
    assertThat(
            sample(new RunOptions().settlingTime(Duration.ofSeconds(3)), call -> 1e6 + call * 1e4)
                .samples()
                .count())
        .isEqualTo(3500);
  }

  @Property(seed = "1")
  void theLeastNumberOfCallsIsAlwaysMadeAndEverySampleKept(
      @ForAll @IntRange(min = 1, max = 200) int calls) {
    Sampler sampler =
        sample(
            new RunOptions().minCalls(calls).minTime(Duration.ZERO).settlingTime(Duration.ZERO),
            call -> call);

    assertThat(sampler.samples().toArray())
        .isEqualTo(IntStream.range(0, calls).asDoubleStream().toArray());
  }
}
