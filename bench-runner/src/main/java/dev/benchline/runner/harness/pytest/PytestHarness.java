package dev.benchline.runner.harness.pytest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.result.Outcome;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.harness.BenchmarkSet;
import dev.benchline.runner.harness.Harness;
import dev.benchline.runner.harness.HarnessSide;
import dev.benchline.runner.harness.Interpreters;
import dev.benchline.runner.harness.SourceSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs the tests that take the fixture {@code benchmark}, under the plug-in {@code
 * benchline_pytest.py}.
 */
public final class PytestHarness implements Harness {
  private static final String TAKES_BENCHMARK =
      "\\s*\\((?:[^()]|\\([^()]*\\)){0,400}?(?<=[(,\\s])(aio_)?benchmark(_weave)?\\s*[,:)]";
  private static final SourceSearch TESTS =
      SourceSearch.of(
          "(?!conftest).*\\.py", "^\\s*(async\\s+)?def\\s+(test|bench|time)\\w*" + TAKES_BENCHMARK);
  private static final SourceSearch FIXTURES =
      SourceSearch.of(".*\\.py", "@[\\w.]*fixture\\b[^@]{0,200}?\\bdef\\s+\\w+" + TAKES_BENCHMARK);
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
        && (TESTS.findsAnyIn(folder) || FIXTURES.findsAnyIn(folder));
  }

  @Override
  public boolean holdsBenchmarks(Path file) {
    return TESTS.matches(file);
  }

  @Override
  public List<String> debianPackages(Path folder) {
    return new PythonSetUp(folder).debianPackages();
  }

  @Override
  public List<String> setUpCommands(Path folder) {
    return new PythonSetUp(folder).commands();
  }

  @Override
  public List<BenchmarkSet> build(HarnessSide side) throws BenchmarkFailure {
    String interpreter = interpreter(side);
    String version =
        side.tools()
            .observe(
                side.command(
                    List.of(
                        interpreter,
                        "-B",
                        "-c",
                        "import sys, pytest_benchmark; print('Python', sys.version.split()[0])")));
    if (!version.contains("Python ") || version.contains("Traceback")) {
      throw new BenchmarkFailure(
          Outcome.Cause.TOOLCHAIN,
          interpreter
              + " lacks pytest-benchmark. Run \""
              + interpreter
              + " -m pip install pytest-benchmark\", or name another interpreter with --compiler");
    }
    side.usedVersion(version);
    Command python = PythonPackages.build(Interpreters.command(side, List.of(interpreter)), side);
    Path folder = side.folder();
    // A fixture in the top conftest.py is for the tests that pytest finds by itself.
    Stream<Path> likely =
        Stream.concat(
            TESTS.in(folder),
            FIXTURES
                .in(folder)
                .map(file -> file.endsWith("conftest.py") ? requireNonNull(file.getParent()) : file)
                .filter(path -> !path.equals(folder)));
    return PytestSuite.find(python, likely.map(path -> "./" + folder.relativize(path)), side)
        .sets(side);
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
    Path found = side.tools().require(name, variant, "Install Python, or name it with --compiler");
    // Both sides then have the same command, which lets them share a parent process.
    return ofProject.equals(Optional.of(name)) ? name : found.toString();
  }
}
