package dev.benchline.core.pair;

import dev.benchline.core.Internal;
import dev.benchline.core.privacy.Redaction;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Two sides with only some of their benchmarks. */
@Internal
public record SomeSides(Sides all, Predicate<PairedBenchmark> wanted) implements Sides {
  @Override
  public Run base() {
    return all.base();
  }

  @Override
  public Run head() {
    return all.head();
  }

  @Override
  public List<PairedBenchmark> benchmarks() {
    return all.benchmarks().stream().filter(wanted).toList();
  }

  @Override
  public Redaction redaction() {
    return all.redaction();
  }

  @Override
  public void abort() {
    all.abort();
  }

  @Override
  public boolean isAborted() {
    return all.isAborted();
  }

  @Override
  public Optional<Experiment> experiment(Series series) {
    return all.experiment(series);
  }
}
