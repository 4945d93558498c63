package dev.benchline.runner.harness.cpp;

import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Path;

/**
 * Signs of benchmarks in C++ sources. They only decide what is worth building, and what to say of
 * the rest: the benchmarks themselves are listed by the programs.
 */
public final class CppSources {
  private static final String SOURCES = ".*\\.(cc|cpp|cxx|cu|c\\+\\+|hpp|hh|hxx|h|inl|ipp)";

  public static final SourceSearch GOOGLE =
      SourceSearch.of(
          SOURCES, "^\\s*#\\s*include\\s*[<\"]benchmark/benchmark\\.h|\\bbenchmark::State\\b");

  /** Google Benchmark's macro of the same name is followed by no block. */
  public static final SourceSearch CATCH2 =
      SourceSearch.of(
          SOURCES,
          "^[^/\\n]*\\b(CATCH_)?BENCHMARK(_ADVANCED)?\\s*\\((\"[^\"\\n]*+\"|[^;\"{}]){0,200}?\\)\\s*\\{");

  private CppSources() {}

  public static boolean hasBenchmarks(Path file) {
    return GOOGLE.matches(file) || CATCH2.matches(file);
  }

  public static boolean isHeader(Path file) {
    return file.toString().matches(".*\\.(h\\w*|inl|ipp)");
  }
}
