package dev.benchline.runner.harness.go;

import com.google.common.base.Splitter;
import dev.benchline.core.Hashes;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One module on one side. {@code go} runs in its folder. */
record GoModule(Command go, HarnessSide side) {
  private static final String PACKAGE_TEMPLATE =
      "{{.ImportPath}}\t{{.Dir}}{{range .TestGoFiles}}\t{{.}}{{end}}{{range .XTestGoFiles}}\t{{.}}{{end}}";

  /** {@code testFiles} are those that this side's build constraints let in. */
  record GoPackage(String importPath, Path folder, List<Path> testFiles) {}

  /**
   * The modules that hold these files. One that the workspace does not use is built without it, as
   * Go demands.
   */
  static List<GoModule> holding(List<Path> files, Command go, HarnessSide side)
      throws BenchmarkFailure {
    List<GoModule> modules = new ArrayList<>();
    for (Path folder :
        files.stream()
            .flatMap(file -> SourceSearch.enclosing(file, "go.mod", side.folder()).stream())
            .distinct()
            .toList()) {
      Command there = go.in(folder).with(Map.of("PWD", folder.toString()));
      boolean isUnused =
          !side.ask(there.then(List.of("env", "GOWORK"))).strip().matches("|off")
              && side.ask(there.then(List.of("list", "-m", "-f", "{{.Dir}}")))
                  .lines()
                  .noneMatch(folder.toString()::equals);
      modules.add(new GoModule(isUnused ? there.with(Map.of("GOWORK", "off")) : there, side));
    }
    return modules;
  }

  /** In a workspace, {@code ./...} also matches the packages of the modules below this one. */
  List<GoPackage> packages() throws BenchmarkFailure {
    return side.ask(
            go.then(List.of("list", "-e", "-buildvcs=false", "-f", PACKAGE_TEMPLATE))
                .then(side.variant().flags())
                .then(List.of("./...")))
        .lines()
        .map(Splitter.on('\t')::splitToList)
        .filter(fields -> fields.size() > 2)
        .map(
            fields ->
                new GoPackage(
                    fields.get(0),
                    Path.of(fields.get(1)),
                    fields.stream().skip(2).map(file -> Path.of(fields.get(1), file)).toList()))
        .filter(one -> holds(one.testFiles.get(0)))
        .toList();
  }

  boolean holds(Path file) {
    return SourceSearch.enclosing(file, "go.mod", side.folder()).equals(Optional.of(go.folder()));
  }

  /** Builds the package's test executable, and gives it as {@code go test} would start it. */
  Command build(GoPackage one) throws BenchmarkFailure {
    Path executable = side.buildFolder().resolve(Hashes.id(List.of(one.importPath)) + ".test");
    side.build(
        go.then(List.of("test", "-c", "-vet=off", "-buildvcs=false", "-o", executable.toString()))
            .then(side.variant().flags())
            .then(List.of(one.importPath)));
    return side.command(List.of(executable.toString()))
        .then(side.variant().serverOptions())
        .in(one.folder)
        .with(Map.of("PWD", one.folder.toString()));
  }
}
