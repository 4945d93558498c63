package dev.benchline.cli;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What bounds a proof. */
final class ProofFlags {
  @Option(
      names = "--prove-budget",
      paramLabel = "SECONDS",
      description =
          "The most time to spend proving each regression; the same command then goes on. Default: 1800.")
  @Nullable Duration budget;
}
