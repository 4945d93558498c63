package dev.benchline.runner.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnsupportedBenchmarksTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      vitest    | src/sort.bench.ts      | import { bench } from "vitest"
      tinybench | package.json           | {"devDependencies": {"tinybench": "^2.9.0"}}
      asv       | perf/asv.conf.json     | {}
      divan     | crates/a/Cargo.toml    | divan.workspace = true
      iai       | Cargo.toml             | [dev-dependencies.iai-callgrind]
      nanobench | bench/main.cpp         | '#include <nanobench.h>'
                | package.json           | {"scripts": {"benchmark": "node b.js"}}
                | vendor/lib/Cargo.toml  | divan = "0.1"
      """)
  void aKindIsNamedWithItsFile(@Nullable String kind, String file, String text) throws IOException {
    Fixtures.write(folder.resolve(file), text);

    List<String> named = UnsupportedBenchmarks.in(folder);

    assertThat(named)
        .hasSize(kind == null ? 0 : 1)
        .allMatch(one -> one.contains(kind + " (" + file));
  }
}
