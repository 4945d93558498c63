package dev.benchline.runner.server;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterators;
import dev.benchline.core.result.Measurement;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a server says of one call, in nanoseconds.
 *
 * @param clock that of {@code nanos}, if the server names it
 * @param hostNanos the call by the host's clock, where {@code nanos} is a device's time
 * @param waitedNanos the part of {@code nanos} in which it waited for a processor that another
 *     program had, where that is known
 * @param throttled whether the device was slowed for power or heat
 */
public record CallTime(
    double nanos,
    Optional<Measurement.Clock> clock,
    OptionalDouble hostNanos,
    OptionalDouble waitedNanos,
    boolean throttled) {
  private static final Pattern FACT =
      Pattern.compile(
          "(nanoseconds|host|waited): *(\\d{1,18})\\s*|(clock): *(\\S+)\\s*|(throttled)");
  private static final Pattern RUNTIME = Pattern.compile("runtime: +(\\d{1,18})\\s*");

  /** The lines on the time end the answer. Those before them are the program's own. */
  static CallTime parse(List<String> lines, Consumer<String> printed) throws BenchmarkFailure {
    for (int last = lines.size() - 1; last >= 0; last--) {
      Matcher runtime = RUNTIME.matcher(lines.get(last));
      if (runtime.matches()) {
        Map<String, String> facts = new HashMap<>();
        int first = last;
        while (first > 0 && addFact(lines.get(first - 1), facts)) {
          first--;
        }
        lines.subList(0, first).forEach(printed);
        return new CallTime(
            number(facts.get("nanoseconds")).orElse(1000 * Double.parseDouble(runtime.group(1))),
            Optional.ofNullable(facts.get("clock")).map(Measurement.Clock::named),
            number(facts.get("host")),
            number(facts.get("waited")),
            facts.containsKey("throttled"));
      }
    }
    throw new BenchmarkFailure(
        Outcome.Cause.ERROR,
        "the server's answer to \"call\" has no line \"runtime: MICROSECONDS\"");
  }

  /**
   * A program's trace may look like anything, so only a server that gives nanoseconds says more.
   */
  private static boolean addFact(String line, Map<String, String> facts) {
    Iterator<String> words = Splitter.on(':').trimResults().split(line).iterator();
    String name = words.next();
    return FACT.matcher(line).matches()
        && (facts.containsKey("nanoseconds") || Set.of("nanoseconds", "throttled").contains(name))
        && facts.putIfAbsent(name, Iterators.getNext(words, "")) == null;
  }

  private static OptionalDouble number(@Nullable String text) {
    return text == null ? OptionalDouble.empty() : OptionalDouble.of(Double.parseDouble(text));
  }

  /** How long the host had to wait for it. */
  public double elapsedNanos() {
    return hostNanos.orElse(nanos);
  }

  public CallTime withWait(OptionalDouble waited) {
    return new CallTime(nanos, clock, hostNanos, waited, throttled);
  }

  /**
   * What stands for several calls. Each figure is one that was read, so that the clock's step still
   * shows. Calls on different clocks are all taken by the host's.
   */
  public static CallTime median(List<CallTime> calls) {
    CallTime first = calls.get(0);
    boolean haveOneClock = calls.stream().allMatch(call -> call.clock.equals(first.clock));
    double nanos = lowerMedian(calls, haveOneClock ? CallTime::nanos : CallTime::elapsedNanos);
    return new CallTime(
        nanos,
        haveOneClock ? first.clock : Optional.of(Measurement.Clock.HOST),
        calls.stream().allMatch(call -> call.hostNanos.isPresent())
            ? OptionalDouble.of(lowerMedian(calls, CallTime::elapsedNanos))
            : OptionalDouble.empty(),
        calls.stream().allMatch(call -> call.waitedNanos.isPresent())
            ? OptionalDouble.of(
                nanos - lowerMedian(calls, call -> call.nanos - call.waitedNanos.getAsDouble()))
            : OptionalDouble.empty(),
        false);
  }

  private static double lowerMedian(List<CallTime> calls, ToDoubleFunction<CallTime> figure) {
    return calls.stream().mapToDouble(figure).sorted().toArray()[(calls.size() - 1) / 2];
  }
}
