package dev.benchline.runner.sampling;

import com.google.common.primitives.Doubles;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The samples of one timing on one side, and of the metrics that come with it. */
final class Tally {
  private final Series timing;
  private final boolean ofOneProcess;
  private final Map<String, Metric> metrics = new LinkedHashMap<>();

  /** The timing as it failed or was skipped. */
  private @Nullable Measurement end;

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
  }

  /** The timing's latest samples. */
  double[] latest(int most) {
    Metric own = metrics.get(timing.metric());
    return own == null
        ? new double[0]
        : Arrays.copyOfRange(own.values, Math.max(0, own.count - most), own.count);
  }

  /** The timing first; or its failure alone. */
  List<Measurement> pooled() {
    return end != null ? List.of(end) : metrics.values().stream().map(Metric::pooled).toList();
  }
}
