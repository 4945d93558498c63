package dev.benchline.runner.sampling;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Doubles;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The samples of one timing on one side, and of the metrics that come with it. */
final class Tally {
  private final Series timing;
  private final boolean ofOneProcess;
  private final Map<String, Metric> metrics = new LinkedHashMap<>();

  /** The timing as it failed or was skipped. */
  private @Nullable Measurement end;

  private final Set<Measurement.Clock> clocks = EnumSet.noneOf(Measurement.Clock.class);

  /** The host's time of each sample, whichever clock its timing is on. */
  private @Nullable Metric byHost;

  private final class Metric {
    private final List<Integer> processStarts = new ArrayList<>();
    private Measurement described;
    private double[] values = new double[16];
    private int count;

    Metric(Measurement first) {
      described = first;
    }

    /** One process that failed or skipped it spoils it. */
    void add(Measurement sample) {
      described = sample.samples().isEmpty() ? sample : described;
      double[] more = sample.samples().map(Samples::toArray).orElse(new double[0]);
      if (count == 0 || !ofOneProcess) {
        processStarts.add(count);
      }
      values = Doubles.ensureCapacity(values, count + more.length, count);
      System.arraycopy(more, 0, values, count, more.length);
      count += more.length;
    }

    Measurement pooled() {
      return described.samples().isEmpty()
          ? described
          : described.with(
              new Outcome.Measured(Samples.of(Arrays.copyOf(values, count), processStarts)));
    }
  }

  Tally(Series timing, boolean ofOneProcess) {
    this.timing = timing;
    this.ofOneProcess = ofOneProcess;
  }

  Series timing() {
    return timing;
  }

  boolean isAlive() {
    return end == null;
  }

  void addIfFailed(List<Measurement> sample) {
    sample.stream()
        .findFirst()
        .filter(first -> first.median().isEmpty())
        .ifPresent(failed -> end = failed);
  }

  void add(List<Measurement> sample) {
    addIfFailed(sample);
    sample.forEach(
        one -> metrics.computeIfAbsent(one.series().metric(), unused -> new Metric(one)).add(one));
    if (isAlive() && !sample.isEmpty() && sample.get(0).series().isTime()) {
      Measurement onHost = HostClock.of(sample).get(0);
      clocks.add(sample.get(0).clock());
      byHost = byHost == null ? new Metric(onHost) : byHost;
      byHost.add(onHost);
    }
  }

  /** The timing's latest samples. */
  double[] latest(int most) {
    Metric own = metrics.get(timing.metric());
    return own == null
        ? new double[0]
        : Arrays.copyOfRange(own.values, Math.max(0, own.count - most), own.count);
  }

  /** The timing first; or its failure alone. If its clock has changed, all of it is the host's. */
  List<Measurement> pooled() {
    if (end != null) {
      return List.of(end);
    }
    List<Measurement> pooled = metrics.values().stream().map(Metric::pooled).toList();
    return clocks.size() < 2
        ? pooled
        : Stream.concat(
                Stream.of(requireNonNull(byHost).pooled()),
                pooled.stream().skip(1).filter(one -> !HostClock.isHostTime(one)))
            .toList();
  }
}
