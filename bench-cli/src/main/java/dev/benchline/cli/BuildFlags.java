package dev.benchline.cli;

import dev.benchline.runner.plan.VariantChoice;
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

  VariantChoice variant(SuiteFlags suiteFlags) {
    VariantChoice common = VariantChoice.of(suiteFlags.variant().withBackend(backend));
    return name == null ? common : common.named(name);
  }
}
