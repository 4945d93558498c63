package dev.benchline.runner.run;

import static java.util.Comparator.comparingDouble;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.benchline.core.Cancelled;
import dev.benchline.core.MachineFault;
import dev.benchline.core.Progress;
import dev.benchline.core.Words;
import dev.benchline.core.pair.SignificanceTest;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.benchmark.Benchmark;
import dev.benchline.runner.prepare.PreparedSuite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Confirms the fastest variant of each dataset of a sweep against its nearest rivals. */
public record Winners(PreparedSuite prepared, SignificanceTest test) {
  private static final int MOST_RIVALS = 2;

  /** A third variant that is this many times slower than the first is no rival. */
  private static final double NEAR = 1.05;

  /** If cancelled, only some datasets have a winner. */
  public Run addTo(Run run) {
    Map<Series, Measurement> all = new LinkedHashMap<>();
    run.measurements()
        .forEach(
            one ->
                all.put(
                    one.series(),
                    one.series().isTime() ? one.withSweptValues(valuesOf(one)) : one));
    Collection<List<Measurement>> datasets =
        Multimaps.asMap(
                Multimaps.index(
                    Iterables.filter(
                        all.values(), one -> one.series().isTime() && one.median().isPresent()),
                    one -> one.series().label()))
            .values();

    Run.Builder result = run.toBuilder();
    Progress progress = prepared.job().progress();
    progress.begin("Confirming the winners", datasets.size());
    try {
      for (List<Measurement> variants : datasets) {
        Measurement winner =
            winnerOf(
                variants.stream()
                    .sorted(comparingDouble(one -> one.median().orElseThrow()))
                    .toList());
        all.put(winner.series(), winner);
        for (String name : winner.sweptValues().keySet()) {
          idleness(name, variants)
              .ifPresent(warning -> result.warn(winner.series().label() + ": " + warning));
        }
        progress.finished(winner.series().label(), winner.series().variant(), Double.NaN);
      }
    } catch (Cancelled | MachineFault e) {
      result.interrupted(true);
    } finally {
      progress.end();
    }
    return result.measurements(all.values()).build();
  }

  private Map<String, String> valuesOf(Measurement timing) {
    return prepared.variants().stream()
        .filter(variant -> variant.name().equals(timing.series().variant()))
        .findFirst()
        .map(Variant::parameters)
        .orElse(Map.of());
  }

  /** Says so if a name changes nothing, whatever values the other names have. */
  private Optional<String> idleness(String name, List<Measurement> variants) {
    List<List<Measurement>> alike =
        Multimaps.asMap(
                Multimaps.index(
                    variants,
                    one ->
                        Map.copyOf(
                            Maps.filterKeys(one.sweptValues(), other -> !other.equals(name)))))
            .values()
            .stream()
            .filter(group -> group.size() > 1)
            .toList();
    if (alike.isEmpty()) {
      return Optional.empty();
    } else if (alike.stream().allMatch(this::runTheSame)) {
      return Optional.of(
          "every value of "
              + name
              + " built the same code. Check its spelling, and put #ifndef round a macro's default");
    }
    // Where no fingerprint tells whether the name arrived, the timings do.
    boolean isUnknown =
        variants.stream().anyMatch(one -> one.detail(Measurement.FINGERPRINT).isEmpty());
    return isUnknown && alike.stream().allMatch(Winners::areNear)
        ? Optional.of(
            "no value of "
                + name
                + " changed the time by "
                + Words.percent(NEAR - 1)
                + ". Check that the benchmark reads it")
        : Optional.empty();
  }

  private boolean runTheSame(List<Measurement> variants) {
    Benchmark first = prepared.exactly(variants.get(0).series()).benchmark();
    return variants.stream()
        .skip(1)
        .allMatch(one -> prepared.exactly(one.series()).benchmark().runsTheSameAs(first));
  }

  private static boolean areNear(List<Measurement> variants) {
    DoubleSummaryStatistics best =
        variants.stream().mapToDouble(one -> one.best().orElseThrow()).summaryStatistics();
    return best.getMax() < NEAR * best.getMin();
  }

  private Measurement winnerOf(List<Measurement> ranked) {
    Measurement leader = ranked.get(0);
    List<String> tied = new ArrayList<>();
    for (int i = 1; i < Math.min(ranked.size(), 1 + MOST_RIVALS); i++) {
      Measurement rival = ranked.get(i);
      if (i == 1 || rival.median().orElseThrow() < NEAR * ranked.get(0).median().orElseThrow()) {
        switch (test.faster(
            prepared
                .exactly(leader.series())
                .pairedWith(prepared.exactly(rival.series()), prepared.job()))) {
          case NEITHER -> tied.add(rival.series().variant());
          case NEW -> leader = rival;
          case BASE -> {}
        }
      }
    }
    return leader.asWinner(tied);
  }
}
