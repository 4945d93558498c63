package dev.benchline.runner.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.result.Measurement;
import dev.benchline.runner.BenchmarkFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CallTimeTest {
  @Property(seed = "1")
  void aProgramsOwnLinesAreKeptAndChangeNoFigure(
      @ForAll @Size(max = 5) List<@From("traces") String> traces,
      @ForAll @LongRange(min = 0, max = 1L << 40) long micros)
      throws BenchmarkFailure {
    List<String> printed = new ArrayList<>();

    CallTime time =
        CallTime.parse(
            Stream.concat(traces.stream(), Stream.of("runtime: " + micros)).toList(), printed::add);

    assertThat(printed).isEqualTo(traces);
    assertThat(time)
        .isEqualTo(
            new CallTime(
                1000.0 * micros,
                Optional.empty(),
                OptionalDouble.empty(),
                OptionalDouble.empty(),
                false));
  }

  @Provide
  Arbitrary<String> traces() {
    return Arbitraries.oneOf(
        Arbitraries.of("host: 5", "waited: 1", "clock: x", "runtime: 3", "nanoseconds: -1", ""),
        Arbitraries.strings().ascii().ofMaxLength(8));
  }

  @Test
  void aDevicesAnswerHasBothClocks() throws BenchmarkFailure {
    List<String> lines =
        List.of(
            "throttled", "clock: device-busy", "host: 73000", "nanoseconds: 7300", "runtime: 7");

    assertThat(CallTime.parse(lines, line -> {}))
        .isEqualTo(
            new CallTime(
                7300,
                Optional.of(Measurement.Clock.DEVICE_BUSY),
                OptionalDouble.of(73_000),
                OptionalDouble.empty(),
                true));
  }
}
