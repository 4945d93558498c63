package dev.benchline.runner.run;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Joiner;
import dev.benchline.core.Cancelled;
import dev.benchline.core.MachineFault;
import dev.benchline.core.pair.Referee;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Series;
import dev.benchline.runner.backend.Parameters;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.build.JobContext;
import dev.benchline.runner.pair.OnePair;
import dev.benchline.runner.prepare.PreparedSuite;
import dev.benchline.runner.process.Locks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Confirms the fastest variant of each dataset of a sweep against its nearest rivals. */
public record Winners(PreparedSuite prepared, Referee referee) {
  private static final int MOST_RIVALS = 2;

  /** A third variant that is this many times slower than the first is no rival. */
  private static final double NEAR = 1.05;

  /** If cancelled, only some datasets have a winner. */
  public Run addTo(Run run) {
    Map<String, String> swept =
        prepared.variants().stream()
            .collect(
                toMap(
                    Variant::name,
                    variant ->
                        Joiner.on(',').withKeyValueSeparator('=').join(Parameters.of(variant)),
                    (first, later) -> first));
    Map<Series, Measurement> all = new LinkedHashMap<>();
    run.measurements()
        .forEach(
            one ->
                all.put(
                    one.series(),
                    one.series().isTime()
                        ? one.withDetail(
                            Measurement.SWEPT, swept.getOrDefault(one.series().variant(), ""))
                        : one));
    Collection<List<Measurement>> datasets =
        all.values().stream()
            .filter(one -> one.series().isTime() && one.median().isPresent())
            .collect(
                groupingBy(one -> one.series().label(), LinkedHashMap::new, Collectors.toList()))
            .values();
    Run.Builder result = run.toBuilder();
    JobContext job = prepared.job();
    job.progress().begin("Confirming the winners", datasets.size());
    try (Locks.Held measuring = job.machineLock().forMeasuring(prepared.deviceIds())) {
      for (List<Measurement> variants : datasets) {
        Measurement winner =
            winnerOf(
                variants.stream()
                    .sorted(comparingDouble(one -> one.median().orElseThrow()))
                    .toList());
        all.put(winner.series(), winner);
        if (isOneProgram(variants)) {
          result.warn(
              winner.series().label()
                  + ": every variant built the same code. Unless you sweep a tuning parameter, check the names of --sweep, and put #ifndef round a macro's default");
        }
        job.progress().finished(winner.series().label(), winner.series().variant(), Double.NaN);
      }
    } catch (Cancelled | MachineFault e) {
      result.interrupted(true);
    } finally {
      job.progress().end();
    }
    return result.measurements(all.values()).build();
  }

  private static boolean isOneProgram(List<Measurement> variants) {
    return variants.size() > 1
        && variants.get(0).detail(Measurement.FINGERPRINT).isPresent()
        && variants.stream().map(one -> one.detail(Measurement.FINGERPRINT)).distinct().count()
            == 1;
  }

  private Measurement winnerOf(List<Measurement> ranked) {
    Measurement leader = ranked.get(0);
    List<String> tied = new ArrayList<>();
    for (int i = 1; i < Math.min(ranked.size(), 1 + MOST_RIVALS); i++) {
      Measurement rival = ranked.get(i);
      if (i == 1 || rival.median().orElseThrow() < NEAR * ranked.get(0).median().orElseThrow()) {
        switch (new OnePair(prepared, prepared, new SplittableRandom())
            .between(leader.series(), rival.series())
            .map(referee::between)
            .orElse(Referee.Faster.NEITHER)) {
          case NEITHER -> tied.add(rival.series().variant());
          case NEW -> leader = rival;
          case BASE -> {}
        }
      }
    }
    return leader.withDetail(Measurement.WINNER, String.join("\n", tied));
  }
}
