package dev.benchline.runner.harness.pytest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs the tests that take the fixture {@code benchmark}, under the plug-in {@code
 * benchline_pytest.py}.
 */
public final class PytestHarness implements Harness {
  private static final SourceSearch BENCHMARKS =
      SourceSearch.of(
          "(?!conftest).*\\.py",
          "^\\s*(async\\s+)?def\\s+(test|bench|time)\\w*\\s*\\([^()]*\\b(aio_)?benchmark(_weave)?\\b");
  private static final ImmutableList<String> PROJECT_FILES =
      ImmutableList.of(
          "pyproject.toml",
          "setup.py",
          "setup.cfg",
          "pytest.ini",
          "tox.ini",
          "benchline.toml",
          ".git");

  @Override
  public String description() {
    return "a Python project with pytest-benchmark";
  }

  @Override
  public boolean recognises(Path folder) {
    return PROJECT_FILES.stream().map(folder::resolve).anyMatch(Files::exists)
        && BENCHMARKS.findsAnyIn(folder);
  }

  @Override
  public boolean holdsBenchmarks(Path file) {
    return BENCHMARKS.matches(file);
  }

  @Override
  public List<String> debianPackages(Path folder) {
    return List.of("python3-venv", "python3-dev");
  }

  @Override
  public List<String> setUpCommands(Path folder) {
    boolean isPackage =
        Stream.of("pyproject.toml", "setup.py").map(folder::resolve).anyMatch(Files::exists);
    return List.of(
        "python3 -m venv .venv",
        ".venv/bin/pip install pytest pytest-benchmark"
            + (isPackage ? " ." : "")
            + (Files.exists(folder.resolve("requirements.txt")) ? " -r requirements.txt" : ""));
  }

  @Override
  public List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure {
    String python = interpreter(side);
    String version =
        side.tools()
            .observe(
                side.command(
                    List.of(
                        python,
                        "-B",
                        "-c",
                        "import sys, pytest_benchmark; print('Python', sys.version.split()[0])")));
    if (!version.contains("Python ") || version.contains("Traceback")) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          python
              + " lacks pytest-benchmark. Run \""
              + python
              + " -m pip install pytest-benchmark\", or name another interpreter with --compiler");
    }
    side.usedVersion(version);
    if (SourceSearch.of(".*", "\\bext_modules\\b").matches(side.folder().resolve("setup.py"))) {
      side.build(
          forInterpreter(
              side.command(
                  List.of(
                      python,
                      "-B",
                      "setup.py",
                      "build_ext",
                      "--inplace",
                      "--build-temp",
                      side.buildFolder().toString())),
              side));
    }
    // A project's own options may ask for coverage or for workers, or leave the benchmarks out.
    Command pytest =
        side.command(
                List.of(
                    python,
                    "-m",
                    "pytest",
                    "-p",
                    "benchline_pytest",
                    "-p",
                    "no:cacheprovider",
                    "-o",
                    "addopts=",
                    "--benchmark-disable",
                    "--continue-on-collection-errors",
                    "--capture=no",
                    "--assert=plain",
                    "--tb=short",
                    "--color=no",
                    "-q"))
            .then(side.variant().serverOptions());
    return List.of(
        new PytestSession(
            forInterpreter(pytest, side)
                // Later processes start sooner with the first one's bytecode.
                .with(Map.of("PYTHONDONTWRITEBYTECODE", ""))
                .then(
                    BENCHMARKS
                        .in(side.folder())
                        .map(file -> "./" + side.folder().relativize(file))
                        .toList())));
  }

  /** The variant's compiler is the interpreter here, and must not be taken for a C compiler. */
  private static Command forInterpreter(Command command, HarnessSide side) {
    return side.variant().compiler().isEmpty()
        ? command
        : new Command(
            command.words(),
            command.folder(),
            Maps.filterKeys(command.environment(), name -> !Set.of("CC", "CXX").contains(name)));
  }

  private static String interpreter(HarnessSide side) throws BenchmarkFailure {
    Variant variant = side.variant();
    Optional<String> ofProject =
        Stream.of(".venv", "venv")
            .filter(unused -> variant.variable("VIRTUAL_ENV").isEmpty())
            .map(name -> side.userFolder().resolve(name).resolve("bin/python"))
            .filter(Files::isExecutable)
            .map(Path::toString)
            .findFirst();
    String name =
        !variant.compiler().isEmpty()
            ? variant.compiler()
            : variant.variable("BENCHLINE_PYTHON").or(() -> ofProject).orElse("python3");
    return side.tools()
        .require(name, variant, "Install Python, or name it with --compiler")
        .toString();
  }
}
