package dev.benchline.runner.probe;

import com.google.common.collect.ImmutableMap;
import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.runner.profiler.Profiler;

/** Binds Benchline's own profilers. */
public final class BuiltInProfilers extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.bind(
        binder(),
        TypeLiteral.get(Profiler.class),
        ImmutableMap.of(
            "perf", new Perf(), "valgrind", new Callgrind(), "ncu", new NsightCompute()));
  }
}
