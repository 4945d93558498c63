package dev.benchline.cli;

import picocli.CommandLine.Option;

/** The flag of the commands that can count as well as time. */
final class CounterFlags {
  @Option(
      names = "--counters",
      description = "Also count instructions, cache misses and branch misses.")
  boolean counters;
}
