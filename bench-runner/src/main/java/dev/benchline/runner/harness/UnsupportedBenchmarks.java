package dev.benchline.runner.harness;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.Internal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The kinds of benchmark that no harness drives. They are named, so that none is taken as safe. */
@Internal
public final class UnsupportedBenchmarks {
  private static final String SCRIPTS = ".*\\.[cm]?[jt]sx?";
  private static final String C_SOURCES = ".*\\.(c|cc|cpp|cxx|cu)";

  private record Kind(String name, SourceSearch sign, String advice) {
    Kind(String name, String file, String content, String advice) {
      this(name, SourceSearch.of(file, content), advice);
    }
  }

  private static final String WHOLE = "time its command with --run";

  private static final ImmutableList<Kind> KINDS =
      ImmutableList.of(
          new Kind("vitest", ".*\\.bench(mark)?\\.[cm]?[jt]sx?", "vitest|\\bbench\\(", WHOLE),
          javaScript("tinybench", "tinybench"),
          javaScript("mitata", "mitata"),
          javaScript("Benchmark.js", "benchmark|benny"),
          new Kind("Deno", ".*bench" + SCRIPTS, "\\bDeno\\.bench\\(", WHOLE),
          new Kind("asv", "asv\\.conf\\.jsonc?", "", importing("asv's results folder")),
          new Kind("pyperf", ".*\\.py", "\\bpyperf\\.Runner\\(", importing("its JSON")),
          crate("divan", "divan|codspeed-divan-compat"),
          crate("iai", "iai|iai-callgrind|gungraun"),
          crate("bencher", "bencher"),
          crate("tango", "tango-bench"),
          cpp("nanobench", "nanobench\\.h", WHOLE),
          cpp("Celero", "Celero\\.h", WHOLE),
          cpp("picobench", "picobench\\.hpp", WHOLE),
          cpp("folly", "folly/Benchmark\\.h", WHOLE),
          cpp("nvbench", "nvbench\\.cuh", importing("its JSON")),
          new Kind("BenchmarkDotNet", ".*\\.[cf]sproj", "\"BenchmarkDotNet\"", WHOLE),
          new Kind("BenchmarkTools.jl", "Project\\.toml", "^BenchmarkTools\\s*=", WHOLE));

  private UnsupportedBenchmarks() {}

  private static String importing(String results) {
    return "give " + results + " to \"benchline compare\"";
  }

  private static Kind javaScript(String name, String packages) {
    return new Kind(name, "package\\.json", "\"(" + packages + ")\"\\s*:\\s*\"[~^>=]*\\d", WHOLE);
  }

  private static Kind crate(String name, String crates) {
    return new Kind(
        name,
        "Cargo\\.toml",
        "^(\\[[\\w.-]*dependencies\\.)?(" + crates + ")(\\s*=|\\.workspace|])",
        WHOLE);
  }

  private static Kind cpp(String name, String header, String advice) {
    return new Kind(name, C_SOURCES, "^\\s*#\\s*include\\s*[<\"].*\\b" + header, advice);
  }

  /** A sentence for each kind that the project has. */
  public static List<String> in(Path root) {
    Map<Kind, Path> found = new LinkedHashMap<>();
    SourceSearch.files(root)
        .forEach(
            file ->
                KINDS.stream()
                    .filter(kind -> !found.containsKey(kind) && kind.sign.matches(file))
                    .forEach(kind -> found.put(kind, root.relativize(file))));
    return found.entrySet().stream()
        .map(
            one ->
                "Benchline cannot drive the benchmarks of %s (%s), which are left out; %s"
                    .formatted(one.getKey().name, one.getValue(), one.getKey().advice))
        .toList();
  }
}
