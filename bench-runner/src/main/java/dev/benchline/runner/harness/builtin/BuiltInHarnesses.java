package dev.benchline.runner.harness.builtin;

import com.google.inject.AbstractModule;
import dev.benchline.runner.harness.cargo.CargoHarness;
import dev.benchline.runner.harness.cmake.CmakeHarness;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.runner.harness.go.GoHarness;
import dev.benchline.runner.harness.Harness;
import com.google.common.collect.ImmutableMap;
import dev.benchline.runner.harness.pytest.PytestHarness;
import com.google.inject.TypeLiteral;

/** Binds Benchline's own harnesses. */
public final class BuiltInHarnesses extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.bind(binder(), TypeLiteral.get(Harness.class), ImmutableMap.of("go", new GoHarness(), "cargo", new CargoHarness(), "cmake", new CmakeHarness(), "pytest", new PytestHarness()));
  }
}
