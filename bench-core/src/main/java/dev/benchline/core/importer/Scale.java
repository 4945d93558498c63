package dev.benchline.core.importer;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.benchline.core.Internal;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Series;
import dev.benchline.core.result.Unit;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A unit as a file writes it: {@code factor} times the unit that it is stored in. */
@Internal
public record Scale(Unit unit, double factor, boolean hasDirection) {
  public static final Scale UNKNOWN = new Scale(new Unit("", true), 1, false);
  public static final Scale NANOSECONDS = new Scale(Unit.NANOSECONDS, 1);
  public static final Scale SECONDS = new Scale(Unit.NANOSECONDS, 1e9);
  public static final Scale BYTES = new Scale(Unit.BYTES, 1);
  public static final Scale COUNT = new Scale(Unit.COUNT, 1);

  private static final String PER_SECOND = "/s";
  private static final ImmutableSet<String> CALLS =
      ImmutableSet.of(
          "op", "ops", "iter", "iters", "iteration", "iterations", "it", "call", "calls");
  private static final ImmutableMap<String, Scale> SPELLINGS = spellings();
  private static final Pattern COST =
      Pattern.compile(
          ".*(alloc|cycle|miss|fault|error|latency|time|switch|migration|joule).*|instructions|.*[-_ ][nuμm]?s");
  private static final Pattern RATE =
      Pattern.compile(
          "[kmgtp]?(fl)?ops|[kmg]?(hz|bps)|(f|q|r|t|io)ps|throughput|bandwidth|speedup|.*[-_ ]per[-_ ]sec(ond)?");
  private static final Pattern CLOCK_TICK = Pattern.compile("cycle|clock|tick");

  public Scale(Unit unit, double factor) {
    this(unit, factor, true);
  }

  /** The unit of time or size with this spelling, in any letter case. */
  public static Optional<Scale> named(String written) {
    return Optional.ofNullable(SPELLINGS.get(spelling(written)));
  }

  /**
   * The one rule for directions: a time, a size or a cost for each piece of work should fall, and
   * work for each time should rise. Other units have no direction.
   */
  public static Scale of(String written) {
    List<String> parts = Splitter.on('/').trimResults().limit(2).splitToList(written);
    String first = spelling(parts.get(0));
    boolean isCost = COST.matcher(first).matches();
    Scale top = SPELLINGS.getOrDefault(first, new Scale(new Unit(parts.get(0), true), 1, isCost));
    if (parts.size() == 1) {
      return !isCost && RATE.matcher(first).matches() ? top.rising() : top;
    }
    String second = spelling(parts.get(1));
    Scale bottom = SPELLINGS.getOrDefault(second, UNKNOWN);
    if (top.isTime() && CALLS.contains(second)) {
      return top;
    } else if (bottom.isTime() && !top.isTime()) {
      String counted = CALLS.contains(first) ? "ops" : top.unit.name();
      Scale rate =
          new Scale(
              new Unit(counted + PER_SECOND, true), top.factor * (SECONDS.factor / bottom.factor));
      // Faster code also has more allocations or misses per second, so such rates have no
      // direction.
      return isCost ? rate.undirected() : rate.rising();
    }
    Scale ratio =
        new Scale(new Unit(written.strip(), true), 1, top.hasDirection || CALLS.contains(second));
    return CLOCK_TICK.matcher(second).matches() ? ratio.rising() : ratio;
  }

  /**
   * For a figure that is stored under the name {@code unit}, and whose direction {@code words} may
   * tell.
   */
  public static Scale directedBy(String words, String unit) {
    Scale told = of(words);
    return new Scale(new Unit(unit, told.unit.lowerIsBetter()), 1, told.hasDirection);
  }

  private static String spelling(String typed) {
    return CharMatcher.is('.')
        .trimTrailingFrom(Normalizer.normalize(typed, Normalizer.Form.NFKC))
        .toLowerCase(Locale.ROOT);
  }

  public boolean isTime() {
    return unit.name().equals(Unit.NANOSECONDS.name());
  }

  public Scale undirected() {
    return new Scale(falling().unit, factor, false);
  }

  public Scale falling() {
    return new Scale(new Unit(unit.name(), true, unit.isExact()), factor);
  }

  public Scale noisy() {
    return new Scale(unit.noisy(), factor, hasDirection);
  }

  /** The details of a measurement of {@code series} in this unit. */
  public Map<String, String> detailsOf(Series series) {
    return hasDirection || series.isTime()
        ? Map.of()
        : Map.of(Measurement.DIRECTION, Measurement.Direction.UNKNOWN.toString());
  }

  public Scale rising() {
    return new Scale(new Unit(unit.name(), false), factor);
  }

  /** The metric of a figure that its file gives no name. */
  public String mainMetric() {
    return isTime() ? Series.TIME : Series.VALUE;
  }

  /** In decimal, so that 1.7 ms is a whole number of nanoseconds. */
  public double convert(double written) {
    return factor == 1
        ? written
        : BigDecimal.valueOf(written).multiply(BigDecimal.valueOf(factor)).doubleValue();
  }

  private static ImmutableMap<String, Scale> spellings() {
    ImmutableMap.Builder<String, Scale> all = ImmutableMap.builder();
    Map.of(
            "ps", 1e-3,
            "ns nsec nsecs nanosecond nanoseconds", 1.0,
            "us µs μs usec usecs microsecond microseconds", 1e3,
            "ms msec msecs millis millisecond milliseconds", 1e6,
            "s sec secs second seconds", 1e9,
            "m min mins minute minutes", 6e10,
            "h hr hour hours", 3.6e12)
        .forEach((names, nanos) -> spell(all, names, new Scale(Unit.NANOSECONDS, nanos)));
    Map.of(
            "b byte bytes",
            1.0,
            "kb",
            1e3,
            "mb",
            1e6,
            "gb",
            1e9,
            "tb",
            1e12,
            "kib",
            0x1p10,
            "mib",
            0x1p20,
            "gib",
            0x1p30,
            "tib",
            0x1p40)
        .forEach((names, bytes) -> spell(all, names, new Scale(Unit.BYTES, bytes)));
    spell(all, "count number", COUNT);
    return all.buildOrThrow();
  }

  private static void spell(ImmutableMap.Builder<String, Scale> all, String names, Scale scale) {
    Splitter.on(' ').split(names).forEach(name -> all.put(name, scale));
  }
}
