package dev.benchline.runner.harness.cmake;

import com.google.common.collect.Lists;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import dev.benchline.runner.harness.cpp.BuildSystem;
import dev.benchline.runner.harness.cpp.CppHarness;
import dev.benchline.runner.harness.cpp.CppSources;
import java.nio.file.Path;
import java.util.List;

/** A CMake project whose executables use Google Benchmark or the benchmarks of Catch2. */
public final class CmakeHarness extends CppHarness {
  @Override
  public String description() {
    return "a CMake project with Google Benchmark or Catch2";
  }

  @Override
  public boolean recognises(Path folder) {
    return SourceSearch.of(".*", "(?i)^\\s*project\\s*\\(")
            .matches(folder.resolve("CMakeLists.txt"))
        && SourceSearch.files(folder).anyMatch(CppSources::hasBenchmarks);
  }

  @Override
  public List<String> debianPackages(Path folder) {
    List<String> packages = Lists.newArrayList("cmake", "g++", "make");
    if (SourceSearch.text(folder.resolve("CMakePresets.json")).contains("Ninja")) {
      packages.add("ninja-build");
    }
    packages.addAll(frameworkPackages(folder));
    return packages;
  }

  @Override
  protected BuildSystem buildSystem(HarnessSide side) throws BenchmarkFailure {
    return new Cmake(side);
  }
}
