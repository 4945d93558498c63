package dev.benchline.runner.harness.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class SteadyStateTest {
  private static final double LENGTH = 100e6;

  private static int iterationsOf(SteadyState rule, IntFunction<SteadyState.Iteration> fork) {
    int count = 0;
    while (!rule.isOver()) {
      rule.add(fork.apply(count++));
    }
    return count;
  }

  private static int warmUp(SteadyState rule, IntToDoubleFunction nanos) {
    return iterationsOf(rule, i -> new SteadyState.Iteration(nanos.applyAsDouble(i), LENGTH, 0, 0));
  }

  @Test
  void aPlateauThatTheFirstForkHasSeenIsWaitedOutByTheLaterOnes() {
    for (int plateau = 1; plateau < 35; plateau++) {
      int length = plateau;
      Random noise = new Random(plateau);
      IntToDoubleFunction fork = i -> (i < length ? 30 : 10) * (1 + 0.02 * noise.nextDouble());
      SteadyState first = SteadyState.ofFirstFork();
      warmUp(first, fork);

      assertThat(warmUp(SteadyState.after(first.iterationsNeeded()), fork))
          .isBetween(plateau, 2 * plateau + 6);
    }
  }

  @Test
  void aForkThatKeepsGettingFasterIsNeverSteady() {
    SteadyState rule = SteadyState.after(0);

    assertThat(warmUp(rule, i -> Math.pow(0.98, i))).isEqualTo(200);
    assertThat(rule.isSteady()).isFalse();
  }

  @Test
  void norIsAFirstForkThatKeepsGettingSlower() {
    SteadyState rule = SteadyState.ofFirstFork();

    assertThat(warmUp(rule, i -> 10 + i)).isEqualTo(200);
    assertThat(rule.isSteady()).isFalse();
  }

  @Test
  void aFlatForkIsNotSteadyWhileItCompilesOrItsHeapGrows() {
    assertThat(
            iterationsOf(
                SteadyState.after(0),
                i -> new SteadyState.Iteration(10, LENGTH, i < 20 ? LENGTH : 0, 0)))
        .isEqualTo(23);
    assertThat(
            iterationsOf(
                SteadyState.after(0),
                i -> new SteadyState.Iteration(10, LENGTH, 0, i < 20 ? 100e6 : 0)))
        .isEqualTo(23);
  }

  @Test
  void aSlowOperationNeedsFewIterations() {
    assertThat(iterationsOf(SteadyState.after(0), i -> new SteadyState.Iteration(4e9, 4e9, 0, 0)))
        .isEqualTo(2);
  }
}
