package dev.benchline.runner.harness.builtin;

import com.google.common.collect.ImmutableMap;
import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.cargo.CargoHarness;
import dev.benchline.runner.harness.cmake.CmakeHarness;
import dev.benchline.runner.harness.go.GoHarness;
import dev.benchline.runner.harness.jmh.JmhHarness;
import dev.benchline.runner.harness.meson.MesonHarness;
import dev.benchline.runner.harness.pytest.PytestHarness;

/** Binds Benchline's own harnesses. */
public final class BuiltInHarnesses extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.bind(
        binder(),
        TypeLiteral.get(Harness.class),
        ImmutableMap.of(
            "go",
            new GoHarness(),
            "cargo",
            new CargoHarness(),
            "cmake",
            new CmakeHarness(),
            "meson",
            new MesonHarness(),
            "jmh",
            new JmhHarness(),
            "pytest",
            new PytestHarness()));
  }
}
