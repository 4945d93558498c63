package dev.benchline.runner.harness.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForkTest {
  private static Fork.Iteration allocating(int operations) {
    return new Fork.Iteration(1, operations, 50_000 + 24 * operations, 1, 0, 0, 0, false);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 100, 1_000_000})
  void theBytesOfAnOperationDoNotDependOnItsSpeed(int operations) {
    assertThat(allocating(operations).bytesPerOperation(allocating(2))).hasValue(24);
  }
}
