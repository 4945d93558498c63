package dev.benchline.cli;

import com.google.common.collect.ImmutableMap;
import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * A small project of each harness, with the benchmarks "steady" and "work". The second spins for as
 * long as a file of the library says.
 */
enum HarnessProject {
  GO(
      "go",
      "steps.go",
      "spin_test.go",
      "func Benchmark_quits(b *testing.B) { if Steps > 1000 { os.Exit(0) }; for i := 0; i < b.N; i++ { spin(999) } }\n",
      Map.of(
          "go.mod", "module example.invalid/spin\ngo 1.19\n",
          "steps.go", "package spin\n\nconst Steps = 1000\n",
          "spin_test.go",
              """
      package spin
      import ("os"; "testing")
      var _ = os.Exit
      var sink uint32
      //go:noinline
      func spin(n int) { x := uint32(1); for i := 0; i < n; i++ { x = x*33 + x>>7 }; sink = x }
      func BenchmarkSpin(b *testing.B) {
        b.Run("steady", func(b *testing.B) { for i := 0; i < b.N; i++ { spin(999) } })
        b.Run("work", func(b *testing.B) { for i := 0; i < b.N; i++ { spin(Steps) } })
      }
      """)),
  GOOGLE_BENCHMARK(
      "cmake",
      "steps.h",
      "spin.cpp",
      "void quits(benchmark::State& state) { if (STEPS > 1000) exit(0); steady(state); }\nBENCHMARK(quits);\n",
      Map.of(
          "CMakeLists.txt",
          Texts.CMAKE.formatted("benchmark", "benchmark::benchmark_main"),
          "steps.h",
          "const int STEPS = 1000;\n",
          "spin.cpp",
          "#include <benchmark/benchmark.h>\n"
              + Texts.SPIN_CPP
              + """
      void steady(benchmark::State& state) { for (auto _ : state) spin(999); }
      void work(benchmark::State& state) { for (auto _ : state) spin(STEPS); }
      BENCHMARK(steady);
      BENCHMARK(work);
      """)),
  CATCH2(
      "cmake",
      "steps.h",
      "spin.cpp",
      "TEST_CASE(\"quits\") { if (STEPS > 1000) exit(0); BENCHMARK(\"quits\") { return spin(999); }; }\n",
      Map.of(
          "CMakeLists.txt",
          Texts.CMAKE.formatted("Catch2", "Catch2::Catch2"),
          "steps.h",
          "const int STEPS = 1000;\n",
          "spin.cpp",
          "#define CATCH_CONFIG_ENABLE_BENCHMARKING\n#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n"
              + Texts.SPIN_CPP
              + """
      TEST_CASE("a test, which has no loop") { FAIL(); }
      TEST_CASE("another, which passes") {}
      TEST_CASE("loops, [two]") {
        BENCHMARK("steady") { return spin(999); };
        BENCHMARK("work") { return spin(STEPS); };
      }
      """)),
  CRITERION(
      "cargo",
      "src/lib.rs",
      "benches/loops.rs",
      "fn quits(c: &mut criterion::Criterion) { c.bench_function(\"quits\", |b| { if spin::STEPS > 1000 { std::process::exit(0) } b.iter(|| spin::spin(999)) }); }\n",
      Map.of(
          "Cargo.toml",
          Texts.CRATE
              + "[dev-dependencies]\ncriterion = { version = '0.5', default-features = false }\n[[bench]]\nname = 'loops'\nharness = false\n[profile.bench.package.'*']\nopt-level = 0\n",
          "src/lib.rs",
          Texts.SPIN_RUST,
          "benches/loops.rs",
          """
      fn all(c: &mut criterion::Criterion) {
          c.bench_function("steady", |b| b.iter(|| spin::spin(999)));
          c.bench_function("work", |b| b.iter(|| spin::spin(spin::STEPS)));
      }
      criterion::criterion_group!(group, all);
      criterion::criterion_main!(group);
      """)),
  LIBTEST(
      "cargo",
      "src/lib.rs",
      "benches/loops.rs",
      "#[bench]\nfn quits(b: &mut test::Bencher) { if spin::STEPS > 1000 { std::process::exit(0) } steady(b) }\n",
      Map.of(
          "Cargo.toml", Texts.CRATE,
          "src/lib.rs", Texts.SPIN_RUST,
          "benches/loops.rs",
              """
      #![feature(test)]
      extern crate test;
      #[bench]
      fn steady(b: &mut test::Bencher) { b.iter(|| spin::spin(999)) }
      #[bench]
      fn work(b: &mut test::Bencher) { b.iter(|| spin::spin(spin::STEPS)) }
      """)),
  PYTEST(
      "pytest",
      "src/spin/steps.py",
      "tests/test_spin.py",
      "def test_quits(benchmark):\n    STEPS > 1000 and __import__('os')._exit(0)\n    benchmark(spin, 999)\n",
      Map.of(
          "pyproject.toml", "",
          "src/spin/steps.py", "STEPS = 1000\n",
          "src/spin/__init__.py", "def spin(steps):\n    for _ in range(steps):\n        pass\n",
          "tests/test_spin.py",
              """
      from spin import spin
      from spin.steps import STEPS
      def test_steady(benchmark):
          benchmark(spin, 999)
      def test_work(benchmark):
          benchmark(spin, STEPS)
      """));

  private static final class Texts {
    static final String CMAKE =
        """
        cmake_minimum_required(VERSION 3.14)
        project(spin CXX)
        option(SPIN_BENCHMARKS "" OFF)
        if(SPIN_BENCHMARKS)
          find_package(%s REQUIRED)
          add_executable(spin spin.cpp)
          target_link_libraries(spin %s)
        endif()
        """;
    static final String SPIN_CPP =
        """
        #include "steps.h"
        __attribute__((noinline)) unsigned spin(int steps) {
          unsigned x = 1;
          for (int i = 0; i < steps; i++) { x = x * 33 + (x >> 7); asm volatile("" : "+r"(x)); }
          return x;
        }
        """;
    static final String CRATE = "[package]\nname = 'spin'\nversion = '0.1.0'\nedition = '2021'\n";
    static final String SPIN_RUST =
        """
        pub const STEPS: u32 = 1000;
        #[inline(never)]
        pub fn spin(steps: u32) -> u32 {
            (0..std::hint::black_box(steps)).fold(1u32, |x, _| x.wrapping_mul(33).wrapping_add(x >> 7))
        }
        """;
  }

  final String library;
  final String benchmarks;

  /** Code for the end of {@link #benchmarks}: "quits", which exits once the library is slower. */
  final String quitting;

  private final String tool;
  private final ImmutableMap<String, String> files;

  HarnessProject(
      String tool, String library, String benchmarks, String quitting, Map<String, String> files) {
    this.tool = tool;
    this.library = library;
    this.benchmarks = benchmarks;
    this.quitting = quitting;
    this.files = ImmutableMap.copyOf(files);
  }

  /** Commits it in the folder. */
  UserProject in(Path folder) throws IOException {
    Fixtures.installed(tool);
    Fixtures.require(
        this != CATCH2 || Files.exists(Path.of("/usr/include/catch2/catch.hpp")),
        "Catch2, version 2");
    Fixtures.require(
        this != GOOGLE_BENCHMARK || Files.exists(Path.of("/usr/include/benchmark/benchmark.h")),
        "Google Benchmark");
    UserProject project = new UserProject(folder);
    for (Map.Entry<String, String> file : files.entrySet()) {
      project.write(file.getKey(), file.getValue());
    }
    project.write("README.md", "Spins.\n").commit();
    if (this == LIBTEST) {
      project.cli.with("RUSTC_BOOTSTRAP", "1");
    }
    return project;
  }
}
