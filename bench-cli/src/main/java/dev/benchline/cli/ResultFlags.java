package dev.benchline.cli;

import picocli.CommandLine.Option;

/** The flag of the commands that compare the results of two sides. */
final class ResultFlags {
  @Option(
      names = "--allow-different-results",
      description = "The sides are meant to give different results; do not fail on that.")
  boolean allowDifferent;
}
