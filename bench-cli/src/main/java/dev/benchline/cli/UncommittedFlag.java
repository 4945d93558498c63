package dev.benchline.cli;

import picocli.CommandLine.Option;

/** The flag of the commands that publish. */
final class UncommittedFlag {
  @Option(
      names = "--include-uncommitted",
      description =
          "Also publish the results of uncommitted work, with the source that they quote.")
  boolean included;
}
