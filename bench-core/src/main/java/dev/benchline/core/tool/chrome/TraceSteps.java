package dev.benchline.core.tool.chrome;

import static java.util.Comparator.comparingLong;

import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** The steps of a trace, and how busy the device was in each. */
final class TraceSteps {
  private final NavigableMap<Long, Span<Activity>> markers = new TreeMap<>();
  private final Map<Long, Integer> byLaunch = new HashMap<>();
  private final List<Span<Activity>> kernels = new ArrayList<>();

  void mark(Span<Activity> marker) {
    markers.merge(marker.start(), marker, BinaryOperator.maxBy(comparingLong(Span::nanos)));
  }

  /** The step of a span of the host. All markers must have been given. */
  int ofHostCall(Span<Activity> call) {
    int step = at(call.start());
    if (step != Profile.NO_STEP && call.correlation() != Span.UNCORRELATED) {
      byLaunch.put(call.correlation(), step);
    }
    return step;
  }

  /** A kernel often runs after the step that launched it is over. All host calls come first. */
  int ofKernel(Span<Activity> kernel) {
    kernels.add(kernel);
    return launchedIn(kernel);
  }

  /** Without steps, the device is idle between its first kernel and its last. */
  void addIdleTimes(Profile.Builder profile) {
    kernels.sort(comparingLong(Span::start));
    Map<Integer, Long> idle = new HashMap<>();
    markers.values().forEach(marker -> idle.merge(marker.what().step(), marker.nanos(), Long::sum));
    long busyUntil = kernels.isEmpty() ? 0 : kernels.get(0).start();
    for (Span<Activity> kernel : kernels) {
      long from = Math.max(busyUntil, kernel.start());
      if (markers.isEmpty()) {
        idle.merge(Profile.NO_STEP, from - busyUntil, Long::sum);
      } else {
        idle.merge(launchedIn(kernel), -Math.max(0, kernel.end() - from), Long::sum);
      }
      busyUntil = Math.max(busyUntil, kernel.end());
    }
    idle.forEach((step, nanos) -> profile.idle(step, Math.max(0, nanos)));
  }

  private int launchedIn(Span<Activity> kernel) {
    return kernel.correlation() == Span.UNCORRELATED
        ? at(kernel.start())
        : byLaunch.getOrDefault(kernel.correlation(), Profile.NO_STEP);
  }

  private int at(long time) {
    Map.Entry<Long, Span<Activity>> latest = markers.floorEntry(time);
    return latest != null && time < latest.getValue().end()
        ? latest.getValue().what().step()
        : Profile.NO_STEP;
  }
}
