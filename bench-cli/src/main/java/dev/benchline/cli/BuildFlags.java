package dev.benchline.cli;

import dev.benchline.app.SuiteRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the commands that take one backend and one variant. */
final class BuildFlags {
  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description =
          "Such as multicore, clang or jax-gpu, which \"doctor\" lists. Default: by the file's extension.")
  String backend = "";

  @Option(names = "--variant", paramLabel = "NAME", description = "A variant of benchline.toml.")
  @Nullable String name;

  void fill(SuiteRequest<?> request) {
    request.backend(backend).variant(name);
  }
}
