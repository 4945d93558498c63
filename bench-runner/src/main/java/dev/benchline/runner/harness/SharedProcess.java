package dev.benchline.runner.harness;

import com.google.common.collect.Sets;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Series;
import dev.benchline.runner.BenchmarkFailure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One process for all the benchmarks of a round, where their set-up makes each process slow to
 * start. It runs those that the round before was asked for, so the ones with a verdict drop out.
 *
 * @param <T> what the process gives for one benchmark
 */
@Internal
public final class SharedProcess<T> {
  /** Sharing puts the sides' samples further apart, which is not worth it for less. */
  public static final double SLOW_START_NANOS = 300e6;

  /** Runs some benchmarks in one process, and gives their results by name. */
  public interface Batch<T> {
    Map<String, T> run(Set<String> names) throws BenchmarkFailure;
  }

  private Set<String> wanted = new LinkedHashSet<>();
  private boolean isOn;

  /** Decides whether to share, as the other sides do. */
  public void listed(BenchmarkSet set, List<Series> all, boolean isSlowToStart, HarnessSide side)
      throws BenchmarkFailure {
    isOn = side.agreed(set.name(), isSlowToStart && all.size() > 1);
    all.stream()
        .filter(
            one -> side.filter().map(filter -> filter.matcher(one.benchmark()).find()).orElse(true))
        .forEach(one -> wanted.add(one.benchmark()));
  }

  public boolean isOn() {
    return isOn;
  }

  /** Empty if the benchmark needs a process of its own, as all do if the shared one has failed. */
  public Optional<T> sample(BenchmarkSet set, Series benchmark, Round round, Batch<T> batch)
      throws BenchmarkFailure {
    if (!isOn) {
      return Optional.empty();
    }
    wanted.add(benchmark.benchmark());
    Map<String, T> results =
        round.once(
            set,
            () -> {
              Set<String> names = wanted;
              wanted = Sets.newLinkedHashSet(List.of(benchmark.benchmark()));
              try {
                return batch.run(names);
              } catch (BenchmarkFailure ofOne) {
                return Map.of();
              }
            });
    return Optional.ofNullable(results.get(benchmark.benchmark()));
  }
}
