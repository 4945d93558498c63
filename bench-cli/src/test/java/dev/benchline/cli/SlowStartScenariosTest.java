package dev.benchline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchline.core.Environment;
import dev.benchline.core.Fixtures;
import dev.benchline.core.Progress;
import dev.benchline.core.pair.PairedBenchmark;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.store.Store;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.benchmark.Instance;
import dev.benchline.runner.benchmark.Placement;
import dev.benchline.runner.benchmark.Result;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.sampling.Pairs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that are slow to start, on a machine with many processors. */
class SlowStartScenariosTest {
  private static final Series TIMING = Fixtures.series("a");

  @TempDir Path folder;
  private final AtomicInteger alive = new AtomicInteger();
  private final Set<Integer> aliveWhileMeasuring = new HashSet<>();
  private int room = Integer.MAX_VALUE;

  private Benchmark side(double nanos) {
    return new Benchmark() {
      @Override
      public List<String> id() {
        return List.of("a");
      }

      @Override
      public String selector() {
        return "a";
      }

      @Override
      public boolean isPartOf(String name) {
        return false;
      }

      @Override
      public List<Series> timings() {
        return List.of(TIMING);
      }

      @Override
      public List<String> selection(Series timing) {
        return List.of();
      }

      @Override
      public Variant variant() {
        return Variant.PLAIN;
      }

      @Override
      public boolean keepsItsProcess() {
        return true;
      }

      @Override
      public boolean isSlowToStart() {
        return true;
      }

      @Override
      public int processesAtOnce() {
        return 12;
      }

      @Override
      public Instance open(Placement placement, Benchmark partner) {
        return server(nanos);
      }
    };
  }

  private Instance server(double nanos) {
    return new Instance() {
      private boolean fits;
      private boolean isAlive;

      @Override
      public void start() {
        isAlive = true;
        fits = alive.incrementAndGet() <= room;
      }

      @Override
      public List<Measurement> sample(Series timing) {
        aliveWhileMeasuring.add(alive.get());
        return List.of(fits ? Fixtures.timing("a", nanos) : Fixtures.failure("a", "out of memory"));
      }

      @Override
      public Result result(List<Measurement> sampled) {
        return Result.of(sampled);
      }

      @Override
      public void close() {
        alive.addAndGet(isAlive ? -1 : 0);
        isAlive = false;
      }
    };
  }

  @ParameterizedTest
  @CsvSource({
    "100, false, '1,10'",
    "100, true, '1,10'",
    "7, false, '1,2,10'",
    "7, true, '1,2,10'",
    "1, false, '1,2,10'"
  })
  void asManyStartTogetherAsFit(int processes, boolean inRandomOrder, String together)
      throws Exception {
    room = processes;
    ScriptedExecutor machine = new ScriptedExecutor(1).processors(10);
    Environment environment =
        new Environment(
            folder, Map.of("BENCHLINE_LOCK", folder + "/lock"), machine.clock(), machine);
    List<Double> ratios = new ArrayList<>();
    try (JobContext job = new JobContext(new Store(folder), new Progress() {}, environment)) {
      PairedBenchmark paired = Pairs.ofOne(side(100), TIMING, side(200), TIMING, job);
      assertThat(paired.check().bothRan()).isTrue();
      assertThat(inRandomOrder && paired.sampleInRandomOrder(10)).isEqualTo(inRandomOrder);
      paired.sample(
          (sample, spent) -> ratios.add(sample.timing().logRatio()) && ratios.size() == 10);
    }

    assertThat(ratios).allSatisfy(ratio -> assertThat(ratio).isCloseTo(Math.log(2), within(1e-9)));
    assertThat(aliveWhileMeasuring)
        .map(String::valueOf)
        .containsExactlyInAnyOrder(together.split(",", -1));
    assertThat(alive).hasValue(0);
  }
}
