package dev.benchline.cli;

import dev.benchline.core.pair.Pair;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.pair.PairedSample;
import dev.benchline.core.pair.Sides;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import java.util.List;

/**
 * Real builds and real checks, but the new side always takes twice the time. So no test of an
 * explanation waits for a verdict.
 */
record SlowerSides(Sides real) implements Sides {
  @Override
  public Run base() {
    return real.base();
  }

  @Override
  public Run head() {
    return real.head();
  }

  @Override
  public List<PairedBenchmark> benchmarks() {
    return real.benchmarks().stream().<PairedBenchmark>map(Slower::new).toList();
  }

  @Override
  public void abort() {
    real.abort();
  }

  private record Slower(PairedBenchmark real) implements PairedBenchmark {
    @Override
    public Series series() {
      return real.series();
    }

    @Override
    public List<String> selection() {
      return real.selection();
    }

    @Override
    public Check check() {
      return real.check();
    }

    @Override
    public PairedSample nextSample() {
      return PairedSample.of(nextPair());
    }

    private Pair nextPair() {
      return new Pair(true, true, Samples.of(1e6), Samples.of(2e6));
    }
  }
}
