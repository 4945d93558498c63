package dev.benchline.compare.paired;

import com.google.common.base.Stopwatch;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.Internal;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Referee;
import java.time.Duration;
import java.util.stream.Stream;

/** Judges by the rule of a verdict, and gives up on a close contest sooner than {@code ab} does. */
@Internal
public final class PairedReferee implements Referee {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  @Override
  public Referee.Faster between(PairedBenchmark benchmark) {
    PairedBenchmark.Check check = benchmark.check();
    if (check.identical()
        || Stream.of(check.base(), check.head())
            .anyMatch(side -> side.isEmpty() || side.get(0).median().isEmpty())) {
      return Referee.Faster.NEITHER;
    }
    PairedTest test = new PairedTest(PairedRule.DEFAULT);
    Stopwatch watch = Stopwatch.createStarted();
    try {
      do {
        test.add(benchmark.nextSample().timing().logRatio());
      } while (!test.isDecided()
          && !(test.hasJustLooked()
              && test.pairsInPass() >= 20
              && watch.elapsed().compareTo(PATIENCE) > 0));
    } catch (PairedBenchmark.SideFailed e) {
      return Referee.Faster.NEITHER;
    }
    Verdict verdict = test.decision().verdict();
    return verdict == Verdict.REGRESSED
        ? Referee.Faster.BASE
        : verdict == Verdict.IMPROVED ? Referee.Faster.NEW : Referee.Faster.NEITHER;
  }
}
