package dev.benchline.core.profile;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;

/** Collects the events of a Chrome trace, and then decides what each span is. */
final class Timeline {
  /** XLA's export stops here without a word, unless it was told otherwise. */
  private static final int XLA_EVENT_LIMIT = 1_000_000;

  private static final String XLA_DEVICE = "/device:";

  private final Profile.Builder profile;
  private final Table<String, String, Lane> lanes = HashBasedTable.create();
  private final Map<String, String> processNames = new HashMap<>();
  private final Map<Activity, Activity> activities = new HashMap<>();
  private boolean byPyTorch;
  private long spanCount;

  Timeline(Profile.Builder profile) {
    this.profile = profile;
  }

  /** PyTorch gives a category to all that counts, so that other spans are left out. */
  void writtenByPyTorch() {
    byPyTorch = true;
  }

  void add(TraceEvent event) {
    switch (event.phase) {
      case "X", "B", "E" -> addTimed(event);
      case "M" -> {
        if (event.name.equals("process_name")) {
          processNames.put(event.process, event.givenName);
        } else if (event.name.equals("thread_name")) {
          lane(event).name = event.givenName;
        }
      }
      default -> {}
    }
  }

  private void addTimed(TraceEvent event) {
    Activity activity = Activity.of(event);
    byPyTorch |= event.category.equals("cpu_op");
    spanCount++;
    if (event.start == Nanos.UNKNOWN) {
      profile.drop("no start time");
    } else if (event.phase.equals("E")) {
      lane(event).end(event.start);
    } else if (event.phase.equals("B")) {
      lane(event).begin(shared(activity), event.start, event.correlation);
    } else if (!Nanos.isDuration(event.nanos)) {
      profile.drop(Nanos.IMPOSSIBLE);
    } else if (activity.kind() == Activity.Kind.KERNEL && event.start == 0 && event.nanos == 0) {
      profile.drop("a start and a duration of 0");
    } else if (activity.kind() != Activity.Kind.REPEAT) {
      lane(event).add(new Span<>(shared(activity), event.start, event.nanos, event.correlation));
    }
  }

  private Activity shared(Activity activity) {
    return activities.computeIfAbsent(activity, same -> same);
  }

  private Lane lane(TraceEvent event) {
    return lanes
        .row(event.process)
        .computeIfAbsent(event.thread, unused -> new Lane(event.process));
  }

  /** Hands the spans of the wanted views to the profile. */
  void finish(Set<View> wanted) {
    lanes.values().forEach(lane -> lane.close(profile));
    Map<Boolean, List<Lane>> onXlaDevice =
        lanes.values().stream()
            .collect(partitioningBy(lane -> processName(lane).startsWith(XLA_DEVICE)));
    List<Lane> ordinary = requireNonNull(onXlaDevice.get(false));
    List<Lane> xlaDevice = withoutRepeats(requireNonNull(onXlaDevice.get(true)));
    boolean byXla = !xlaDevice.isEmpty() || processNames.containsValue("/host:CPU");
    if (byXla && spanCount == XLA_EVENT_LIMIT) {
      profile.cutShort(
          wanted,
          "the trace is cut short at XLA's limit of a million events; raise TF_PROFILER_TRACE_VIEWER_MAX_EVENTS");
    }
    // Without an accelerator, XLA runs its operations on the host's threads.
    Predicate<Activity> isOperation =
        activity -> xlaDevice.isEmpty() && !activity.hloOperation().isEmpty();
    Predicate<Activity> isHost = isOperation.negate().and(activity -> isHost(activity, byXla));

    Steps steps = new Steps();
    ordinary.forEach(lane -> spans(lane, isHost.and(Activity::marksStep)).forEach(steps::mark));
    Function<Activity, Operation> asHostCall = remembering(View.HOST);
    for (Lane lane : ordinary) {
      Span.withSelfTimes(
          spans(lane, isHost.and(not(Activity::marksStep))),
          (span, self) -> {
            int step = steps.ofHostCall(span);
            if (wanted.contains(View.HOST)) {
              profile.call(asHostCall.apply(span.what()), step, self, span.nanos());
            }
          });
    }
    if (wanted.contains(View.DEVICE)) {
      Function<Activity, Operation> asKernel = remembering(View.DEVICE);
      ObjLongConsumer<Span<Activity>> add =
          (span, self) ->
              profile.call(asKernel.apply(span.what()), steps.ofKernel(span), self, span.nanos());
      // Kernels of one stream can overlap, and then count in full; XLA's loops enclose their
      // bodies.
      for (Lane lane : ordinary) {
        spans(lane, isOperation.negate().and(activity -> activity.kind() == Activity.Kind.KERNEL))
            .forEach(span -> add.accept(span, span.nanos()));
        Span.withSelfTimes(spans(lane, isOperation), add);
      }
      for (Lane lane : xlaDevice) {
        if (isStream(lane)) {
          lane.spans().forEach(span -> add.accept(span, span.nanos()));
        } else {
          Span.withSelfTimes(lane.spans(), add);
        }
      }
    }
    steps.addIdleTimes(profile);
  }

  private boolean isHost(Activity activity, boolean byXla) {
    if (activity.kind() != Activity.Kind.UNKNOWN) {
      return activity.kind() == Activity.Kind.HOST_CALL;
    }
    // XLA starts the names of Python's functions with "$", and notes the end of each operation.
    return !byPyTorch
        && !(byXla && (activity.name().startsWith("$") || activity.name().startsWith("end: ")));
  }

  /** XLA shows a device's work several times: by stream, by operation, by module and by step. */
  private static List<Lane> withoutRepeats(List<Lane> device) {
    List<Lane> streams = device.stream().filter(Timeline::isStream).toList();
    return streams.isEmpty()
        ? device.stream().filter(lane -> lane.name.equals("XLA Ops")).toList()
        : streams;
  }

  private static boolean isStream(Lane lane) {
    return lane.name.startsWith("Stream");
  }

  private String processName(Lane lane) {
    return processNames.getOrDefault(lane.process, "");
  }

  private static List<Span<Activity>> spans(Lane lane, Predicate<Activity> wanted) {
    return lane.spans().stream().filter(span -> wanted.test(span.what())).toList();
  }

  private static Function<Activity, Operation> remembering(View view) {
    Map<Activity, Operation> known = new HashMap<>();
    return activity -> known.computeIfAbsent(activity, unused -> activity.as(view));
  }
}
