package dev.benchline.runner.harness.pytest;

import static java.util.stream.Collectors.joining;

import dev.benchline.core.JsonFields;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.JsonAnswer;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has a side's packages built by their own build backends, through {@code benchline_wheel.py}. */
final class PythonPackages {
  private static final String SWITCH = "BENCHLINE_BUILD_PACKAGE";
  static final SourceSearch NATIVE_SOURCES =
      SourceSearch.of("(?i).*\\.(c|cc|cpp|cxx|cu|pyx|pxd|rs|f|f90|zig)", "");
  private static final SourceSearch EXTENSIONS = SourceSearch.of("(?!lib).*\\.so", "");

  private PythonPackages() {}

  /** Gives the interpreter with the variables under which it imports what was built. */
  static Command build(Command python, HarnessSide side) throws BenchmarkFailure {
    Command ready =
        side.variant().variable(SWITCH).equals(Optional.of("0"))
            ? python
            : withWheels(python, side);
    warnOfLackingExtensions(side);
    return ready;
  }

  private static Command withWheels(Command python, HarnessSide side) throws BenchmarkFailure {
    Path script = BundledSources.pythonFolder(side.tools()).resolve("benchline_wheel.py");
    Path folder = side.buildFolder().resolve("python");
    JsonFields built =
        JsonAnswer.of(
            side.ask(python.then(List.of("-B", script.toString(), folder.toString()))), "Python");
    for (JsonFields failure : built.objects("failures")) {
      if (NATIVE_SOURCES.findsAnyIn(Path.of(failure.text("folder")))) {
        throw new BenchmarkFailure(
            Outcome.Cause.COMPILE,
            "the package cannot be built. If the benchmarks do not need that, set %s=0\n%s"
                .formatted(SWITCH, failure.text("output")));
      }
      side.warn(
          "\"pip wheel\" cannot build the package, so its Python sources are imported as they are");
    }
    Map<String, String> packages = built.textMap("packages");
    return packages.isEmpty()
        ? python
        : python.with(
            Map.of(
                "BENCHLINE_PACKAGES",
                packages.entrySet().stream()
                    .map(one -> one.getKey() + "=" + one.getValue())
                    .collect(joining(":")),
                "PYTHONPATH",
                python.environment().get("PYTHONPATH") + ":" + built.text("site")));
  }

  /** A build may leave out an extension that is optional, or that the user made in another way. */
  private static void warnOfLackingExtensions(HarnessSide side) {
    Set<String> built =
        Stream.concat(EXTENSIONS.in(side.folder()), EXTENSIONS.in(side.buildFolder()))
            .map(PythonPackages::moduleName)
            .collect(Collectors.toSet());
    EXTENSIONS
        .in(side.userFolder())
        .filter(file -> !built.contains(moduleName(file)))
        .filter(file -> Files.exists(file.resolveSibling("__init__.py")))
        .forEach(
            file ->
                side.warn(
                    "your tree has %s, which a side's build does not make, so its benchmarks run without it. Build it with \"generate\" in benchline.toml"
                        .formatted(side.userFolder().relativize(file))));
  }

  private static String moduleName(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("\\..*", "");
  }
}
