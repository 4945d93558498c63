package dev.benchline.runner.probe;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.benchline.core.stack.Sampling;
import dev.benchline.core.stack.Stacks;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.profiler.CodeAddress;
import dev.benchline.runner.profiler.Profiler;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Runs a benchmark under a sampler, and keeps the samples that fell in its measured work. */
final class StackSampler {
  private final ProfilingTarget target;
  private final Symbolizer symbolizer;
  private final Profilers profilers;
  private final Tools tools;
  private boolean needsFramePointers;
  private Stacks measured = Stacks.NONE;

  StackSampler(ProfilingTarget target, Symbolizer symbolizer, Profilers profilers) {
    this.tools = profilers.job();
    this.target = target;
    this.symbolizer = symbolizer;
    this.profilers = profilers;
  }

  Sampling sample(Duration time) throws BenchmarkFailure {
    Profilers.Recorded<MeasuredPeriod> recorded =
        profilers.record(
            profilers.ofKind(Profiler.Kind.SAMPLER).forRunOf(target.callNanos()),
            needsFramePointers,
            Optional.empty(),
            tool -> target.loop(tool, time));
    if (!needsFramePointers && hasGoCode(recorded.samples())) {
      // Go's stacks cannot be unwound from their debug information.
      needsFramePointers = true;
      return sample(time);
    }
    Sampling sampling = within(recorded.result(), recorded.samples());
    measured = measured.plus(sampling.samples());
    return sampling;
  }

  boolean hasSeenGo() {
    return needsFramePointers;
  }

  /** All the samples so far. */
  Stacks measured() {
    return measured;
  }

  /** When the samples were taken whose stack has such a symbol. */
  private static LongSummaryStatistics timesUnder(
      Predicate<String> wanted, List<Profiler.Sample> samples) {
    Set<String> symbols =
        samples.stream()
            .flatMap(sample -> sample.stack().stream())
            .map(CodeAddress::symbol)
            .distinct()
            .filter(wanted)
            .collect(Collectors.toSet());
    return samples.stream()
        .filter(
            sample ->
                sample.stack().stream().anyMatch(address -> symbols.contains(address.symbol())))
        .mapToLong(Profiler.Sample::endNanos)
        .summaryStatistics();
  }

  private boolean hasGoCode(List<Profiler.Sample> samples) {
    return samples.stream()
        .flatMap(sample -> sample.stack().stream())
        .map(CodeAddress::module)
        .distinct()
        .filter(module -> !Sources.isSystem(module))
        .map(module -> Sources.fileOf(module, tools))
        .anyMatch(file -> Elf.isElf(file) && Elf.holdsText(file, "\u00ff Go buildinf:"));
  }

  private Sampling within(MeasuredPeriod period, List<Profiler.Sample> samples)
      throws BenchmarkFailure {
    LongSummaryStatistics loop = timesUnder(target::isTimedLoop, samples);
    LongSummaryStatistics calls = timesUnder(target::callsBenchmark, samples);
    long end =
        calls.getCount() > 0
            ? calls.getMax()
            : samples.stream().mapToLong(Profiler.Sample::endNanos).max().orElse(0);
    boolean isLoopSeen = loop.getCount() > 1;
    RangeSet<Long> windows =
        isLoopSeen
            ? ImmutableRangeSet.of(Range.closed(loop.getMin(), loop.getMax()))
            : period.windows().apply(end);
    Map<List<CodeAddress>, Double> counts = new LinkedHashMap<>();
    int taken = 0;
    double readyNanos = 0;
    for (Profiler.Sample sample : samples) {
      if (!windows.contains(sample.endNanos())) {
        continue;
      }
      if (sample.event() == Profiler.Event.RUNNING) {
        counts.merge(sample.stack(), 1.0, Double::sum);
        taken++;
        readyNanos += sample.amount();
      } else if (windows.contains(sample.endNanos() - (long) sample.amount())) {
        readyNanos += sample.amount();
      }
    }
    Stacks stacks = TruncatedStacks.completed(symbolizer.resolve(counts)).only(target::isMeasured);
    // The windows may hold more than the calls, and a thread may be preempted in any part of them.
    return new Sampling(
        stacks,
        isLoopSeen ? (double) (loop.getMax() - loop.getMin()) : period.nanos(),
        readyNanos * stacks.total() / Math.max(1, taken),
        period.callNanos());
  }
}
