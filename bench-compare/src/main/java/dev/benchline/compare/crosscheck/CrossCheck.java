package dev.benchline.compare.crosscheck;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.OwnRun;
import dev.benchline.core.result.Run;
import dev.benchline.core.result.Samples;
import dev.benchline.core.result.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every benchmark that either run has, with the gravest finding first. */
@Internal
public record CrossCheck(List<Row> rows, List<OwnRun> own, List<String> warnings) {
  /** Times that are closer than this agree. */
  public static final double TOLERANCE = 0.1;

  /** What became of a benchmark. */
  public enum State {
    /** Benchline's run of it failed. */
    FAILED,
    /** Only the project's own command measured it. */
    MISSING,
    /** Only Benchline measured it. */
    EXTRA,
    DISAGREES,
    /** The medians are further apart than the tolerance, but the samples overlap. */
    NOISY,
    AGREES;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  /** The times are medians, and NaN where there is none. */
  public record Row(
      Series series, State state, double ownNanos, double benchlineNanos, String detail) {
    public double ratio() {
      return benchlineNanos / ownNanos;
    }

    private Row withNotes(List<String> notes) {
      String all =
          Stream.concat(Stream.of(detail), notes.stream())
              .filter(text -> !text.isEmpty())
              .collect(joining("; "));
      return new Row(series, state, ownNanos, benchlineNanos, all);
    }
  }

  public static CrossCheck of(Run benchline, List<OwnRun> own) {
    Map<String, Measurement> unmatched = new LinkedHashMap<>();
    benchline.measurements().stream()
        .filter(one -> one.series().isTime())
        .forEach(one -> unmatched.put(one.series().label(), one));
    List<Row> rows = new ArrayList<>();
    for (OwnRun run : own) {
      for (Measurement theirs : run.measurements()) {
        Series series = theirs.series();
        nanos(theirs)
            .ifPresent(
                nanos -> {
                  Measurement ours = unmatched.remove(series.label());
                  // The name of its set tells a benchmark from its namesakes.
                  ours = ours != null ? ours : unmatched.remove(series.label() + " " + run.set());
                  rows.add(
                      row(ours == null ? series : ours.series(), nanos, ours)
                          .withNotes(theirs.notes()));
                });
      }
    }
    unmatched.values().stream()
        .filter(ours -> !(ours.outcome() instanceof Outcome.Skipped))
        .forEach(ours -> rows.add(row(ours.series(), null, ours)));
    rows.sort(comparing(Row::state).thenComparing(Row::series));
    return new CrossCheck(rows, own, benchline.warnings());
  }

  /** The times of one operation, also where the harness gives operations per second. */
  private static Optional<Samples> nanos(Measurement figure) {
    Optional<Samples> samples =
        figure.samples().or(() -> figure.median().stream().mapToObj(Samples::of).findAny());
    if (figure.series().isTime()) {
      return samples;
    }
    return samples
        .filter(unused -> figure.series().isMain() && figure.unit().name().equals("ops/s"))
        .map(rates -> Samples.of(Arrays.stream(rates.toArray()).map(rate -> 1e9 / rate).toArray()));
  }

  private static Row row(Series series, @Nullable Samples theirs, @Nullable Measurement ours) {
    double own = theirs == null ? Double.NaN : theirs.median();
    if (ours == null) {
      return new Row(series, State.MISSING, own, Double.NaN, "");
    } else if (ours.outcome() instanceof Outcome.Failed failed) {
      return new Row(series, State.FAILED, own, Double.NaN, failed.message());
    } else if (ours.outcome() instanceof Outcome.Skipped skipped) {
      return new Row(series, State.MISSING, own, Double.NaN, skipped.message());
    }
    Samples measured = nanos(ours).orElseThrow();
    State state = theirs == null ? State.EXTRA : judge(theirs, measured);
    return new Row(series, state, own, measured.median(), String.join("; ", ours.notes()));
  }

  private static State judge(Samples theirs, Samples ours) {
    if (Math.abs(ours.median() - theirs.median()) <= TOLERANCE * theirs.median()) {
      return State.AGREES;
    }
    boolean overlap =
        ours.percentile(5) <= theirs.percentile(95) && theirs.percentile(5) <= ours.percentile(95);
    return overlap ? State.NOISY : State.DISAGREES;
  }

  public long count(State state) {
    return rows.stream().filter(row -> row.state == state).count();
  }

  /** Whether a benchmark or a command failed. */
  public boolean hasFailure() {
    return count(State.FAILED) > 0 || own.stream().anyMatch(run -> !run.failure().isEmpty());
  }
}
