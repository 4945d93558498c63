package dev.benchline.compare.ab;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.common.math.Quantiles;
import dev.benchline.compare.paired.Decision;
import dev.benchline.compare.paired.PairedRule;
import dev.benchline.compare.verdict.Verdict;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How noisy one kernel is here, and what {@code ab} could see through that noise.
 *
 * @param spread the robust standard deviation of ln(new / base) over pairs of equal work
 */
@Internal
public record NoiseSurvey(
    String kernel, double callNanos, int pairs, double spread, List<Sensitivity> sensitivities) {
  private static final Duration TIME_PER_KERNEL = Duration.ofMillis(2500);
  private static final int LEAST_PAIRS = 20;
  private static final int REPLAYS = 40;

  /** Makes the median absolute deviation comparable with a standard deviation. */
  private static final double MAD_TO_SIGMA = 1.4826;

  /** A slowdown of {@code percent} was found in this share of the replays, in this median time. */
  public record Sensitivity(int percent, double found, Duration time) {}

  /** Measures each timing of two equal sides for a few seconds. */
  public static List<NoiseSurvey> of(Sides sides) {
    return sides.benchmarks().stream()
        .map(benchmark -> measure(benchmark, sides.ticker()))
        .toList();
  }

  private static NoiseSurvey measure(PairedBenchmark benchmark, Ticker ticker) {
    Measurement checked = benchmark.check().head().get(0);
    List<Pair> pairs = new ArrayList<>();
    Stopwatch watch = Stopwatch.createStarted(ticker);
    try {
      if (checked.failure().isEmpty()) {
        benchmark.sample(
            (sample, spent) ->
                pairs.add(sample.timing())
                    && pairs.size() >= LEAST_PAIRS
                    && spent.compareTo(TIME_PER_KERNEL) >= 0);
      }
    } catch (PairedBenchmark.SideFailed e) {
      checked = checked.with(e.outcome());
    }
    if (checked.failure().isPresent()) {
      throw new BenchlineException(checked.failure().get().message());
    }
    double[] noise = pairs.stream().mapToDouble(Pair::logRatio).toArray();
    Duration perPair = watch.elapsed().dividedBy(noise.length);
    return new NoiseSurvey(
        benchmark.series().dataset(),
        Samples.concat(pairs.stream().map(Pair::base).toList()).median(),
        noise.length,
        MAD_TO_SIGMA * Quantiles.median().compute(Arrays.stream(noise).map(Math::abs).toArray()),
        IntStream.of(2, 5, 10).mapToObj(percent -> replay(noise, percent, perPair)).toList());
  }

  /** Runs the real rule on the measured noise, drawn anew with a slowdown added. */
  static Sensitivity replay(double[] noise, int percent, Duration perPair) {
    RandomGenerator random = new SplittableRandom(percent);
    DoubleSupplier pair =
        () ->
            Math.log1p(percent / 100.0)
                + noise[random.nextInt(noise.length)] * (random.nextBoolean() ? 1 : -1);
    List<Decision> decisions =
        Stream.generate(() -> PairedRule.DEFAULT.decide(pair)).limit(REPLAYS).toList();
    double found =
        decisions.stream().filter(decision -> decision.verdict() == Verdict.REGRESSED).count()
            / (double) REPLAYS;
    return new Sensitivity(
        percent,
        found,
        perPair.multipliedBy(
            (long)
                Quantiles.median()
                    .compute(decisions.stream().mapToInt(Decision::pairs).toArray())));
  }
}
