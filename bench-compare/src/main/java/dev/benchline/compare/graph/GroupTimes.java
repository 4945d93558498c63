package dev.benchline.compare.graph;

import com.google.common.base.CharMatcher;
import dev.benchline.core.Internal;
import dev.benchline.core.graph.Graph;
import dev.benchline.core.profile.Operation;
import dev.benchline.core.profile.Profile;
import dev.benchline.core.profile.View;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a graph's groups among the kernels of a profile. */
@Internal
public final class GroupTimes {
  /**
   * Futhark makes several kernels of one group, such as {@code main.segred_nonseg_5612} of {@code
   * segred_5612}.
   */
  private static final Pattern FUTHARK_KERNEL =
      Pattern.compile(".*?(seg(?:map|red|scan|hist))\\w*?(_\\d+)");

  private GroupTimes() {}

  /** The mean time of a call of each group that the profile has, by the group's name. */
  public static Map<String, Double> of(Graph graph, Profile profile) {
    Map<String, Double> byKernel = new HashMap<>();
    profile
        .times(View.DEVICE, OptionalInt.empty(), Operation::name)
        .forEach(
            (kernel, times) -> byKernel.merge(key(kernel), times.mean().orElse(0), Double::sum));
    Map<String, Double> byGroup = new HashMap<>();
    graph
        .groups()
        .forEach(
            group ->
                Optional.ofNullable(byKernel.get(key(group.name())))
                    .ifPresent(nanos -> byGroup.put(group.name(), nanos)));
    return byGroup;
  }

  /** A group may be named with its module, and a GPU kernel's name has no dots or hyphens. */
  @Internal
  public static String key(String name) {
    Matcher futhark = FUTHARK_KERNEL.matcher(name);
    return futhark.matches()
        ? futhark.group(1) + futhark.group(2)
        : CharMatcher.anyOf(".-").replaceFrom(name.substring(name.lastIndexOf('/') + 1), '_');
  }
}
