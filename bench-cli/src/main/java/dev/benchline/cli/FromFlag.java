package dev.benchline.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that overrides the recognition of a file's format. */
final class FromFlag {
  @Option(
      names = "--from",
      paramLabel = "NAME",
      description = "Read files as this format, instead of recognising it.")
  @Nullable String format;
}
