package dev.benchline.compare.paired;

import dev.benchline.core.Internal;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.SignificanceTest;
import java.time.Duration;

/** Judges by the rule of a verdict, and gives up on a close contest sooner than {@code ab} does. */
@Internal
public final class PairedSignificanceTest implements SignificanceTest {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final int LEAST_PAIRS = 20;

  @Override
  public Faster faster(PairedBenchmark benchmark) {
    PairedBenchmark.Check check = benchmark.check();
    if (check.identical() || !check.bothRan()) {
      return Faster.NEITHER;
    }
    PairedTest test = new PairedTest(PairedRule.DEFAULT);
    try {
      benchmark.sample(
          (sample, spent) -> {
            test.add(sample.timing().logRatio());
            return test.isDecided()
                || (test.hasJustLooked()
                    && test.pairsInPass() >= LEAST_PAIRS
                    && spent.compareTo(PATIENCE) > 0);
          });
    } catch (PairedBenchmark.SideFailed e) {
      return Faster.NEITHER;
    }
    return switch (test.decision().verdict()) {
      case REGRESSED -> Faster.BASE;
      case IMPROVED -> Faster.NEW;
      default -> Faster.NEITHER;
    };
  }
}
