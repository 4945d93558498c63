package dev.benchline.core.result;

import com.google.common.collect.ImmutableSortedMap;
import dev.benchline.core.MayBeAbsent;
import java.util.List;
import java.util.Map;

/**
 * How a run's programs were built and started, for one backend and variant.
 *
 * @param hash identifies the compiler by its content
 * @param environment the variables that bear on the build
 * @param device empty for a backend that runs on the processor alone
 */
public record Toolchain(
    String backend,
    String variant,
    String version,
    String hash,
    List<String> flags,
    List<String> serverOptions,
    Map<String, String> environment,
    @MayBeAbsent String device) {
  public Toolchain {
    flags = List.copyOf(flags);
    serverOptions = List.copyOf(serverOptions);
    environment = ImmutableSortedMap.copyOf(environment);
  }
}
