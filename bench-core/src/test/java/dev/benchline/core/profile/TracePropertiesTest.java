package dev.benchline.core.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Json;
import dev.benchline.core.tool.chrome.BackslashEscaper;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class TracePropertiesTest {
  @Property(seed = "1", tries = 300)
  void selfTimeIsTheTimeAsTheInnermostSpan(
      @ForAll @Size(max = 16) List<@IntRange(max = 399) Integer> codes) {
    List<Span<Integer>> spans =
        IntStream.range(0, codes.size())
            .mapToObj(i -> new Span<>(i, codes.get(i) / 20, codes.get(i) % 20, Span.UNCORRELATED))
            .toList();
    long[] expected = new long[spans.size()];
    LongStream.range(0, 40)
        .forEach(
            tick ->
                spans.stream()
                    .filter(span -> span.start() <= tick && tick < span.end())
                    .max(
                        Comparator.<Span<Integer>>comparingLong(Span::start)
                            .thenComparingLong(span -> -span.nanos())
                            .thenComparing(Span::what))
                    .ifPresent(span -> expected[span.what()]++));

    long[] self = new long[spans.size()];
    Span.withSelfTimes(spans, (span, nanos) -> self[span.what()] = nanos);

    assertThat(self).isEqualTo(expected);
  }

  @Property(seed = "1", tries = 300)
  void microsecondsAreReadToTheNanosecond(
      @ForAll @LongRange(min = -5_000, max = 2_000_000_000_000_000_000L) long nanos) {
    BigDecimal micros = BigDecimal.valueOf(nanos, 3);

    for (String text :
        List.of(micros.toPlainString(), micros.stripTrailingZeros().toString(), nanos + "e-3")) {
      assertThat(Nanos.ofMicros(text.toCharArray(), 0, text.length())).isEqualTo(nanos);
    }
  }

  @Property(seed = "1", tries = 300)
  void mendingLeavesValidJsonAloneAndMakesAnyBackslashValid(
      @ForAll @Chars({'\\', 'u', '0', 'n', 'd', 'x'}) String text) throws IOException {
    String valid = Json.MAPPER.writeValueAsString(text + "\"\u0001");

    assertThat(Json.MAPPER.readTree(new BackslashEscaper(new StringReader(valid))).asText())
        .isEqualTo(text + "\"\u0001");
    assertThat(
            Json.MAPPER
                .readTree(new BackslashEscaper(new StringReader('"' + text + "!\"")))
                .asText())
        .endsWith("!");
  }
}
