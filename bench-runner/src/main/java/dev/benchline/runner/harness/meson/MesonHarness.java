package dev.benchline.runner.harness.meson;

import com.google.common.collect.Lists;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.harness.cpp.BuildSystem;
import dev.benchline.runner.harness.cpp.CppHarness;
import dev.benchline.runner.harness.cpp.CppSources;
import java.nio.file.Path;
import java.util.List;

/** The {@code benchmark()} entries of a Meson project. */
public final class MesonHarness extends CppHarness {
  private static final String BUILD_FILE = "meson\\.build";
  private static final SourceSearch PROJECT = SourceSearch.of(BUILD_FILE, "^\\s*project\\s*\\(");
  private static final SourceSearch ENTRIES = SourceSearch.of(BUILD_FILE, "^\\s*benchmark\\s*\\(");

  @Override
  public String description() {
    return "a Meson project with benchmarks";
  }

  @Override
  public boolean recognises(Path folder) {
    return PROJECT.matches(folder.resolve("meson.build"))
        && SourceSearch.files(folder)
            .anyMatch(file -> ENTRIES.matches(file) || CppSources.hasBenchmarks(file));
  }

  @Override
  public List<String> debianPackages(Path folder) {
    List<String> packages = Lists.newArrayList("meson", "ninja-build", "g++", "pkg-config");
    packages.addAll(frameworkPackages(folder));
    return packages;
  }

  @Override
  protected BuildSystem buildSystem(HarnessSide side) throws BenchmarkFailure {
    return new Meson(side);
  }
}
