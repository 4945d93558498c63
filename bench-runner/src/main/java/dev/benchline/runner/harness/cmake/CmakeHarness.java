package dev.benchline.runner.harness.cmake;

import com.google.common.collect.Lists;
import dev.benchline.core.ShellWords;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/**
 * Builds, for release, the executables whose sources use Google Benchmark or the benchmarks of
 * Catch2.
 */
public final class CmakeHarness implements Harness {
  private static final String SOURCES = ".*\\.(cc|cpp|cxx|cu|hpp|h)";
  private static final SourceSearch GOOGLE =
      SourceSearch.of(
          SOURCES, "^\\s*#\\s*include\\s*[<\"]benchmark/benchmark\\.h|\\bbenchmark::State\\b");
  static final SourceSearch CATCH2 =
      SourceSearch.of(
          SOURCES, "^[^#/\\n]*\\b(CATCH_)?BENCHMARK(_ADVANCED)?\\s*\\([^;{}]*\\)\\s*\\{");
  private static final SourceSearch OPTIONS =
      SourceSearch.of(
          "CMakeLists\\.txt|.*\\.cmake", "(?i)^\\s*(?:cmake_dependent_)?option\\s*\\(\\s*(\\w+)");

  @Override
  public String description() {
    return "a CMake project with Google Benchmark or Catch2";
  }

  @Override
  public boolean recognises(Path folder) {
    return SourceSearch.of(".*", "(?i)^\\s*project\\s*\\(")
            .matches(folder.resolve("CMakeLists.txt"))
        && (GOOGLE.findsAnyIn(folder) || CATCH2.findsAnyIn(folder));
  }

  @Override
  public boolean takesCFlags() {
    return true;
  }

  @Override
  public boolean holdsBenchmarks(Path file) {
    return GOOGLE.matches(file) || CATCH2.matches(file);
  }

  @Override
  public List<String> debianPackages(Path folder) {
    return List.of(
        "cmake", "g++", "make", GOOGLE.findsAnyIn(folder) ? "libbenchmark-dev" : "catch2");
  }

  @Override
  public List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure {
    String cmake =
        side.tools()
            .require("cmake", side.variant(), "Install it (Debian: apt install cmake)")
            .toString();
    CmakeTargets.request(side.buildFolder());
    // Benchmarks are often behind an option, and those of Catch2 behind that of the tests.
    List<CmakeTargets.Target> targets = configure(cmake, "BENCH", side);
    targets = targets.isEmpty() ? configure(cmake, "BENCH|PERF|TEST", side) : targets;
    if (targets.isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.COMPILE,
          "CMake has no executable for the benchmarks' sources. Is the harness's library installed? To configure the project yourself, give --build and --run");
    }
    side.build(
        side.command(
                List.of(
                    cmake,
                    "--build",
                    side.buildFolder().toString(),
                    "--config",
                    "Release",
                    "--parallel",
                    Integer.toString(Runtime.getRuntime().availableProcessors()),
                    "--target"))
            .then(Lists.transform(targets, CmakeTargets.Target::name)));
    List<BenchmarkSet> sets = new ArrayList<>();
    for (CmakeTargets.Target target : targets) {
      Command run =
          side.command(List.of(target.executable().toString()))
              .then(side.variant().serverOptions());
      sets.addAll(
          target.sources().stream().anyMatch(GOOGLE::matches)
              ? List.of(new GoogleBenchmarkTarget(target.name(), run, new HashMap<>()))
              : Catch2Case.allOf(target.name(), run, side));
    }
    return sets;
  }

  private List<CmakeTargets.Target> configure(String cmake, String optionWords, HarnessSide side)
      throws BenchmarkFailure {
    List<String> options =
        OPTIONS
            .in(side.folder())
            .flatMap(file -> OPTIONS.content().matcher(SourceSearch.text(file)).results())
            .map(option -> option.group(1))
            .distinct()
            .filter(
                name ->
                    name.matches("(?i).*(" + optionWords + ").*")
                        && !name.matches(
                            "(?i)BENCHMARK_\\w+|(.*_)?(NO|DISABLE|SKIP|WITHOUT|INSTALL|USE|SYSTEM|CUDA|FUZZ\\w*|COVERAGE|SANITIZE\\w*)(_.*)?"))
            .map(name -> "-D" + name + "=ON")
            .toList();
    side.build(
        side.command(
                List.of(
                    cmake,
                    "-S",
                    ".",
                    "-B",
                    side.buildFolder().toString(),
                    "-DCMAKE_BUILD_TYPE=Release"))
            .then(options)
            .then(ShellWords.split(side.variant().variable("CMAKE_ARGS").orElse(""))));
    return CmakeTargets.executables(side.folder(), side.buildFolder()).stream()
        .filter(
            target ->
                target.sources().stream()
                    .anyMatch(
                        source ->
                            source.startsWith(side.folder())
                                && !SourceSearch.isVendored(side.folder().relativize(source))
                                && holdsBenchmarks(source)))
        .toList();
  }
}
