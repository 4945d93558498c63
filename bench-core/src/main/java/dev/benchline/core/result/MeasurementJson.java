package dev.benchline.core.result;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.benchline.core.Internal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The layout of a measurement in a file. The rates are only written. */
@Internal
public record MeasurementJson(
    @JsonUnwrapped Series series,
    String machine,
    String unit,
    @JsonOptional @Nullable Boolean lowerIsBetter,
    @JsonOptional @Nullable Boolean exact,
    String status,
    @JsonNumber double median,
    @JsonOptional @Nullable Double flopsPerSecond,
    @JsonOptional @Nullable Double bytesPerSecond,
    @JsonNumbers List<Double> samples,
    @JsonOptional @Nullable List<Integer> processStarts,
    @JsonOptional @JsonNumbers @Nullable Map<String, Double> summary,
    @JsonOptional @Nullable String cause,
    @JsonOptional @Nullable String message,
    Map<String, String> details) {
  public MeasurementJson {
    checkArgument(
        Set.of("ok", "failed", "skipped").contains(status),
        "\"status\" must be ok, failed or skipped");
    checkArgument(summary == null || !Double.isNaN(median), "\"median\" is missing");
    checkArgument(
        !status.equals("ok") || summary != null || !samples.isEmpty(),
        "\"samples\" is empty; a result needs at least one sample");
    // A large run has millions, which would take several times the memory as objects.
    samples = ImmutableDoubleArray.copyOf(samples).asList();
  }

  public static MeasurementJson of(Measurement one) {
    return new MeasurementJson(
        one.series(),
        one.machine(),
        one.unit().name(),
        one.unit().lowerIsBetter(),
        one.unit().isExact(),
        one.outcome().status(),
        one.median().orElse(Double.NaN),
        rate(one, Measurement.FLOPS),
        rate(one, Measurement.BYTES),
        one.samples().map(Samples::toArray).map(Doubles::asList).orElse(List.of()),
        one.samples().map(Samples::processStarts).orElse(null),
        one.outcome() instanceof Outcome.Summarised summarised ? summarised.statistics() : null,
        one.failure().map(failure -> failure.cause().toString()).orElse(null),
        one.outcome() instanceof Outcome.Skipped skipped
            ? skipped.message()
            : one.failure().map(Outcome.Failed::message).orElse(null),
        one.details());
  }

  private static @Nullable Double rate(Measurement timing, String work) {
    return timing.perSecond(work).stream().boxed().findAny().orElse(null);
  }

  public Measurement measurement() {
    Unit usual = new Unit(unit, requireNonNullElse(lowerIsBetter, true));
    return new Measurement(
        series,
        machine,
        new Unit(unit, usual.lowerIsBetter(), requireNonNullElse(exact, usual.isExact())),
        outcome(),
        RunMigration.details(details));
  }

  private Outcome outcome() {
    return switch (status) {
      case "failed" ->
          new Outcome.Failed(Outcome.Cause.named(nullToEmpty(cause)), nullToEmpty(message));
      case "skipped" -> new Outcome.Skipped(nullToEmpty(message));
      default ->
          summary != null
              ? new Outcome.Summarised(median, summary)
              : new Outcome.Measured(
                  Samples.of(
                      Doubles.toArray(samples), requireNonNullElse(processStarts, List.of())));
    };
  }
}
