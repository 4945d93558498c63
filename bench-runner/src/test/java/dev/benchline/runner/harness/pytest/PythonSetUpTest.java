package dev.benchline.runner.harness.pytest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchline.core.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PythonSetUpTest {
  @TempDir Path folder;

  @Test
  void aPackageIsInstalledFromACopyWithWhatItsTestsNeed() throws IOException {
    Fixtures.write(
        folder.resolve("pyproject.toml"),
        """
        [build-system]
        [project.optional-dependencies]
        docs = ["sphinx"]
        dev = ["pytest-cov"]
        [dependency-groups]
        lint = ["ruff"]
        data = ["numpy>=2"]
        bench = [{include-group = "data"}]
        """);
    Fixtures.write(folder.resolve("requirements/test.txt"), "hypothesis");
    Fixtures.write(folder.resolve("requirements/docs.txt"), "sphinx");
    Fixtures.write(folder.resolve("pkg/fast.c"), "");
    PythonSetUp setUp = new PythonSetUp(folder);

    assertThat(setUp.commands().get(1))
        .isEqualTo(
            ".venv/bin/pip install pytest pytest-benchmark 'numpy>=2' -r requirements/test.txt \"${copy}[dev]\"");
    assertThat(setUp.debianPackages()).contains("g++");
  }

  @Test
  void aProjectThatDeclaresNoBuildGetsItsDependenciesAlone() throws IOException {
    Fixtures.write(folder.resolve("pyproject.toml"), "[project]\ndependencies = ['attrs']");

    assertThat(new PythonSetUp(folder).commands())
        .isEqualTo(
            List.of(
                "python3 -m venv .venv && echo '*' > .venv/.gitignore",
                ".venv/bin/pip install pytest pytest-benchmark attrs"));
  }
}
