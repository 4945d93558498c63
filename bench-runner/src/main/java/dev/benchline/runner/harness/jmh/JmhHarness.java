package dev.benchline.runner.harness.jmh;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.result.Outcome;
import dev.benchline.core.result.Series;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Builds JMH's benchmarks with Maven or Gradle, or takes them from a jar that a build has made. */
public final class JmhHarness implements Harness {
  static final String JAR_VARIABLE = "BENCHLINE_JMH_JAR";
  private static final SourceSearch BENCHMARKS =
      SourceSearch.of(
          JavaSources.FILE_NAME,
          "(?s)^\\s*import\\s+org\\.openjdk\\.jmh\\.annotations\\b.*@(\\w+\\.)*Benchmark\\b|@org\\.openjdk\\.jmh\\.annotations\\.Benchmark\\b");
  private static final SourceSearch GRADLE_PLUG_IN =
      SourceSearch.of(
          ".*\\.(gradle(\\.kts)?|versions\\.toml)", "champeau\\.(gradle\\.)?jmh|jmhJar");
  private static final ImmutableList<String> GRADLE_FILES =
      ImmutableList.of(
          "settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts");

  @Override
  public String description() {
    return "a project with JMH benchmarks";
  }

  @Override
  public boolean recognises(Path folder) {
    boolean isTop = has(folder, List.of(".git", "benchline.toml"));
    return (isTop || (isProject(folder) && !isInProject(folder))) && BENCHMARKS.findsAnyIn(folder);
  }

  private static boolean isProject(Path folder) {
    return has(folder, List.of(Pom.FILE_NAME)) || has(folder, GRADLE_FILES);
  }

  /** A module is built from the top, so that it gets its own side's other modules. */
  private static boolean isInProject(Path folder) {
    List<Path> above = new ArrayList<>();
    for (Path parent = folder.getParent(); parent != null; parent = parent.getParent()) {
      above.add(parent);
      if (has(parent, List.of(".git", "benchline.toml"))) {
        return above.stream().anyMatch(JmhHarness::isProject);
      }
    }
    return false;
  }

  private static boolean has(Path folder, List<String> names) {
    return names.stream().map(folder::resolve).anyMatch(Files::exists);
  }

  @Override
  public boolean holdsBenchmarks(Path file) {
    return BENCHMARKS.matches(file);
  }

  @Override
  public List<String> debianPackages(Path folder) {
    List<String> packages = new ArrayList<>(List.of("default-jdk-headless"));
    if (!mavenModules(folder).isEmpty() && !has(folder, List.of("mvnw"))) {
      packages.add("maven");
    } else if (has(folder, GRADLE_FILES) && !has(folder, List.of("gradlew"))) {
      packages.add("gradle");
    }
    return packages;
  }

  @Override
  public List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure {
    Jdk jdk = Jdk.of(side);
    List<ClassPath> classPaths = classPaths(side, jdk);
    // A class path holds the benchmarks of the modules that it depends on, too.
    Map<Series, BenchmarkSet> sets = new LinkedHashMap<>();
    for (int i = 0; i < classPaths.size(); i++) {
      new JmhProgram(classPaths.get(i), jdk, side.buildFolder().resolve("jmh-" + i))
          .benchmarks()
          .forEach(benchmark -> sets.putIfAbsent(benchmark.series(), benchmark));
    }
    return List.copyOf(sets.values());
  }

  private static List<Path> mavenModules(Path folder) {
    return BENCHMARKS
        .in(folder)
        .flatMap(file -> SourceSearch.enclosing(file, Pom.FILE_NAME, folder).stream())
        .distinct()
        .toList();
  }

  private static List<ClassPath> classPaths(HarnessSide side, Jdk jdk) throws BenchmarkFailure {
    Path folder = side.folder();
    Optional<String> named = side.variant().variable(JAR_VARIABLE);
    if (named.isEmpty()) {
      List<Path> modules = mavenModules(folder);
      if (has(folder, GRADLE_FILES) && GRADLE_PLUG_IN.findsAnyIn(folder)) {
        String gradle = jdk.buildTool("gradlew", "gradle", "gradle");
        side.build(jdk.command(List.of(gradle, "--no-daemon", "--console=plain", "jmhJar")));
      } else if (!modules.isEmpty()) {
        return new Maven(side, jdk).build(modules);
      }
    }
    List<Path> jars =
        named
            .map(jar -> List.of(folder.resolve(jar)))
            .orElseGet(() -> ClassPath.jarsBelow(folder))
            .stream()
            .filter(ClassPath::hasBenchmarks)
            .sorted(Comparator.comparing(jar -> !ClassPath.isSelfContained(jar)))
            .toList();
    if (jars.isEmpty()) {
      throw new BenchmarkFailure(
          Outcome.Cause.COMPILE,
          named.map(jar -> jar + " is no jar with").orElse("no jar has")
              + " JMH's benchmarks. Say how to build one in benchline.toml, as with generate = \"./gradlew shadowJar\"");
    }
    boolean hasWholeJar = ClassPath.isSelfContained(jars.get(0));
    return jars.stream()
        .filter(jar -> !hasWholeJar || ClassPath.isSelfContained(jar))
        .map(jar -> ClassPath.ofJar(jar, folder))
        .toList();
  }
}
