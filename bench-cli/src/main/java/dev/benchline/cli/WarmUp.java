package dev.benchline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchline.core.Environment;
import dev.benchline.core.store.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the common commands once while the build records which classes they load. Starting from that
 * archive takes less than half the time.
 */
final class WarmUp {
  private static final String RESULTS =
      "{\"a.fut\": {\"datasets\": {\"1\": {\"runtimes\": [1, 2], \"bytes\": {\"device\": 1}}, \"2\": \"failed\"}}}";

  private WarmUp() {}

  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory("benchline");
    try {
      String results = Files.writeString(folder.resolve("results.json"), RESULTS).toString();
      String program =
          Files.writeString(
                  folder.resolve("a.fut"), "-- ==\n-- random input { [2]f32 1.5 } output { 1 }")
              .toString();
      // The shell's "false" stands in for a server, so that no compiler is needed.
      Files.writeString(folder.resolve("a"), "");
      Files.writeString(folder.resolve("benchline.toml"), "machine = 'warm-up'");
      String store = "--store=" + folder.resolve("store");
      Outputs nowhere =
          new Outputs(
              OutputStream.nullOutputStream(),
              new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
      Main.execute(Environment.PROCESS, nowhere, "--help");
      Main.execute(Environment.PROCESS, nowhere, "vs", "true", "true", "--budget=0.2", store);
      Main.execute(
          Environment.PROCESS,
          nowhere,
          "run",
          program,
          "--skip-compilation",
          "--runner=false",
          "--json=" + folder.resolve("out.json"),
          store);
      Main.execute(Environment.PROCESS, nowhere, "record", results, "--revision=one", store);
      Main.execute(Environment.PROCESS, nowhere, "site", folder.resolve("site").toString(), store);
      for (String format : List.of("text", "markdown", "html", "json", "csv")) {
        Main.execute(Environment.PROCESS, nowhere, "show", results, "--format", format, store);
        Main.execute(
            Environment.PROCESS, nowhere, "compare", "one", results, "--format", format, store);
      }
    } finally {
      Workspace.delete(folder);
    }
  }
}
