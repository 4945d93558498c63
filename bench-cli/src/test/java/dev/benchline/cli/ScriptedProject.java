package dev.benchline.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A user's project whose programs run on a {@link ScriptedExecutor}. */
abstract class ScriptedProject {
  /** A kernel for the backend that {@link #withKernels} declares. */
  static final String KERNEL = "# ==\n# \"one\" input { 1 }\n";

  @TempDir Path folder;
  @TempDir Path caches;
  final ScriptedExecutor machine = new ScriptedExecutor(1);
  UserProject project;
  Cli cli;

  @BeforeEach
  void startProject() {
    project = new UserProject(folder);
    cli = project.cli.on(machine).with("XDG_CACHE_HOME", caches.toString());
  }

  /** Files that end in {@code .k} are served by the program {@code serve}. */
  @CanIgnoreReturnValue
  UserProject withKernels() throws IOException {
    return project
        .write(
            "benchline.toml", "[backends.k]\nextensions = ['k']\ncomment = '#'\nserver = 'serve'\n")
        .write("a.k", KERNEL);
  }

  /** The one timing of a comparison, under the default thresholds. */
  JsonNode timing(int exitCode, String arguments) throws IOException {
    return Iterables.getOnlyElement(
        cli.run(exitCode, arguments + " --format json").timings("comparisons"));
  }

  static String verdict(JsonNode row) {
    return row.get("verdict").asText();
  }
}
