package dev.benchline.core.gpu;

import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Profile;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One launch of a kernel. Which counters it has depends on the profiler and on what was exported.
 *
 * @param name as the profiler gives it, perhaps with template arguments and parameters
 */
public record KernelLaunch(String name, Map<Counter, Double> counters, List<SourceLine> lines) {
  private static final Pattern INNERMOST_BRACKETS = Pattern.compile("<[^<>()]*>|\\([^<>()]*\\)");
  private static final Pattern WRAPPER = Pattern.compile("\\b(?:Kernel\\d*|device_kernel)<(\\w+)>");
  private static final int MOST_NESTING = 64;

  public KernelLaunch {
    counters = Map.copyOf(counters);
    lines = List.copyOf(lines);
  }

  public boolean has(Counter counter) {
    return counters.containsKey(counter);
  }

  /** 0 for one that it lacks. */
  public double get(Counter counter) {
    return counters.getOrDefault(counter, 0.0);
  }

  public double nanos() {
    return get(Counter.DURATION);
  }

  /**
   * For people. All of CUTLASS's kernels are one function, which its first argument tells apart.
   */
  public String title() {
    Matcher wrapped = WRAPPER.matcher(name);
    return wrapped.find() ? wrapped.group(1) : function();
  }

  public String function() {
    return functionOf(name);
  }

  /**
   * A kernel's name without its namespaces, its result, its template arguments or its parameters.
   */
  public static String functionOf(String name) {
    String bare = name;
    for (int depth = 0; depth < MOST_NESTING; depth++) {
      bare = INNERMOST_BRACKETS.matcher(bare).replaceAll("");
    }
    String last = bare.replaceFirst("(?s)[<(].*", "").strip().replaceFirst("(?s).*(\\s|::)", "");
    return last.isEmpty() ? name : last;
  }

  /** The kernels' times. */
  public static Profile profileOf(List<KernelLaunch> launches) {
    Profile.Builder profile = Profile.builder();
    launches.forEach(
        launch ->
            profile.call(
                Operation.kernel(launch.name), Profile.NO_STEP, Math.round(launch.nanos())));
    return profile.build();
  }
}
