package dev.benchline.core.tool.chrome;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Profile;
import java.util.Locale;

/**
 * What a span of a trace says about itself. Which view it belongs to also depends on its thread,
 * and on who wrote the trace.
 */
record Activity(
    Activity.Kind kind,
    String name,
    String hloOperation,
    String hloModule,
    String shape,
    int step) {
  private static final String STEP_MARKER = "ProfilerStep#";

  /** By the categories of PyTorch, old and new. */
  enum Kind {
    KERNEL,
    HOST_CALL,
    /** Repeats the time of other spans. */
    REPEAT,
    UNKNOWN;

    static Kind of(String category) {
      return switch (category.toLowerCase(Locale.ROOT)) {
        case "kernel", "gpu_memcpy", "gpu_memset", "memcpy", "memset" -> KERNEL;
        case "cpu_op",
            "user_annotation",
            "cuda_runtime",
            "cuda_driver",
            "xpu_runtime",
            "operator",
            "runtime" ->
            HOST_CALL;
        case "gpu_user_annotation", "cuda_sync", "python_function" -> REPEAT;
        default -> UNKNOWN;
      };
    }
  }

  static Activity of(TraceEvent event) {
    int step =
        event.name.startsWith(STEP_MARKER)
            ? requireNonNullElse(
                Ints.tryParse(event.name.substring(STEP_MARKER.length())), Profile.NO_STEP)
            : event.step;
    return new Activity(
        Kind.of(event.category),
        event.name,
        event.hloOperation,
        event.hloModule,
        event.shape,
        step);
  }

  boolean marksStep() {
    return step >= 0;
  }

  Operation asHostCall() {
    return Operation.hostCall(name).withShape(shape);
  }

  Operation asKernel() {
    return hloOperation.isEmpty()
        ? Operation.kernel(name).withShape(shape)
        : Operation.kernel(hloOperation).in(hloModule);
  }
}
