package dev.benchline.runner.probe;

import com.google.common.collect.RangeSet;
import dev.benchline.core.stack.Sampling;
import dev.benchline.core.stack.Stacks;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.build.Elf;
import dev.benchline.runner.profiler.CodeAddress;
import dev.benchline.runner.profiler.Profiler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a benchmark under a sampler, and keeps the samples that fell in its measured work. */
final class StackSampler {
  private final ProfilingTarget target;
  private final Symbolizer symbolizer;
  private final Profilers profilers;
  private boolean needsFramePointers;

  StackSampler(ProfilingTarget target, Symbolizer symbolizer, Profilers profilers) {
    this.target = target;
    this.symbolizer = symbolizer;
    this.profilers = profilers;
  }

  Sampling sample(Duration time) throws BenchmarkFailure {
    Profilers.Recorded<MeasuredPeriod> recorded =
        profilers.record(
            profilers.ofKind(Profiler.Kind.SAMPLER),
            needsFramePointers,
            Optional.empty(),
            tool -> target.loop(tool, time));
    if (!needsFramePointers && hasGoCode(recorded.samples())) {
      // Go's stacks cannot be unwound from their debug information.
      needsFramePointers = true;
      return sample(time);
    }
    return within(recorded.result(), recorded.samples());
  }

  private static boolean hasGoCode(List<Profiler.Sample> samples) {
    return samples.stream()
        .flatMap(sample -> sample.stack().stream())
        .map(CodeAddress::module)
        .distinct()
        .filter(module -> !Sources.isSystem(module))
        .map(Path::of)
        .anyMatch(file -> Elf.isElf(file) && Elf.holdsText(file, "\u00ff Go buildinf:"));
  }

  private Sampling within(MeasuredPeriod period, List<Profiler.Sample> samples)
      throws BenchmarkFailure {
    RangeSet<Long> windows =
        period
            .windows()
            .apply(samples.stream().mapToLong(Profiler.Sample::endNanos).max().orElse(0));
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
        period.nanos(),
        readyNanos * stacks.total() / Math.max(1, taken),
        period.callNanos());
  }
}
