package dev.benchline.core.plugin;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.Internal;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * Finds plug-ins: jars on the class path that name a Guice module in {@code
 * META-INF/services/com.google.inject.Module}.
 */
@Internal
public final class Plugins {
  private Plugins() {}

  public static List<com.google.inject.Module> modules() {
    try {
      return ImmutableList.copyOf(ServiceLoader.load(com.google.inject.Module.class));
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new BenchlineException(
          "a plug-in cannot be loaded: " + e.getMessage() + "; check BENCHLINE_PLUGINS", e);
    }
  }
}
