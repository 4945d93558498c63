package dev.benchline.runner.harness.go;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.benchline.core.Hashes;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Builds a test executable for each package that has benchmarks. The variant's flags go to {@code
 * go test}.
 */
public final class GoHarness implements Harness {
  private static final SourceSearch BENCHMARKS =
      SourceSearch.of(".*_test\\.go", "^func (Benchmark(?![a-z])\\w*)\\(");

  private record Listing(String importPath, Path folder, List<String> functions) {}

  @Override
  public String description() {
    return "a Go module with benchmarks";
  }

  @Override
  public boolean recognises(Path folder) {
    return Stream.of("go.mod", "go.work").map(folder::resolve).anyMatch(Files::isRegularFile)
        && BENCHMARKS.findsAnyIn(folder);
  }

  @Override
  public boolean holdsBenchmarks(Path file) {
    return BENCHMARKS.matches(file);
  }

  @Override
  public List<String> debianPackages(Path folder) {
    return List.of("golang-go");
  }

  @Override
  public List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure {
    String go =
        side.tools()
            .require("go", side.variant(), "Install Go (Debian: apt install golang-go)")
            .toString();
    side.usedVersion(side.ask(side.command(List.of(go, "version"))));
    List<Listing> packages = packages(go, side);
    // A filter that names no function may name a sub-benchmark, which only running its function
    // shows.
    Predicate<String> named = side.filter().map(GoHarness::ofFunctions).orElse(function -> true);
    Predicate<String> wanted =
        packages.stream().flatMap(one -> one.functions.stream()).anyMatch(named)
            ? named
            : function -> true;
    List<BenchmarkSet> sets = new ArrayList<>();
    for (Listing one : packages) {
      List<String> functions = one.functions.stream().filter(wanted).toList();
      if (!functions.isEmpty()) {
        Path executable =
            side.buildFolder().resolve(Hashes.of(one.importPath).substring(0, 16) + ".test");
        side.build(
            side.command(
                    List.of(
                        go,
                        "test",
                        "-c",
                        "-vet=off",
                        "-buildvcs=false",
                        "-o",
                        executable.toString()))
                .then(side.variant().flags())
                .then(List.of(one.importPath)));
        Command run =
            side.command(List.of(executable.toString()))
                .then(side.variant().serverOptions())
                .in(one.folder)
                .with(Map.of("PWD", one.folder.toString()));
        functions.forEach(
            function ->
                sets.add(
                    new GoFunction(
                        one.importPath, function, run, processors(side), new HashMap<>())));
      }
    }
    return sets;
  }

  private static Predicate<String> ofFunctions(Pattern filter) {
    try {
      return Pattern.compile(filter.pattern().replaceAll("/[^|]*", "")).asPredicate();
    } catch (PatternSyntaxException slashInsideAGroup) {
      return function -> true;
    }
  }

  private static int processors(HarnessSide side) {
    return side.variant()
        .variable("GOMAXPROCS")
        .map(Ints::tryParse)
        .filter(count -> count > 0)
        .orElse(Runtime.getRuntime().availableProcessors());
  }

  private static List<Listing> packages(String go, HarnessSide side) throws BenchmarkFailure {
    // The top of a workspace need not be a module, and then "./..." means nothing.
    List<String> patterns =
        Files.exists(side.tools().locate(side.folder().resolve("go.work")))
            ? side.ask(side.command(List.of(go, "list", "-m", "-f", "{{.Path}}/...")))
                .lines()
                .toList()
            : List.of("./...");
    String template =
        "{{.ImportPath}}\t{{.Dir}}{{range .TestGoFiles}}\t{{.}}{{end}}{{range .XTestGoFiles}}\t{{.}}{{end}}";
    return side.ask(
            side.command(List.of(go, "list", "-e", "-buildvcs=false", "-f", template))
                .then(side.variant().flags())
                .then(patterns))
        .lines()
        .map(Splitter.on('\t')::splitToList)
        .filter(fields -> fields.size() > 2)
        .map(
            fields ->
                new Listing(
                    fields.get(0),
                    Path.of(fields.get(1)),
                    fields.stream()
                        .skip(2)
                        .flatMap(
                            file ->
                                BENCHMARKS
                                    .content()
                                    .matcher(SourceSearch.text(Path.of(fields.get(1), file)))
                                    .results())
                        .map(found -> found.group(1))
                        .distinct()
                        .toList()))
        .toList();
  }
}
