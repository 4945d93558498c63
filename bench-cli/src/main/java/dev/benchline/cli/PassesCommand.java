package dev.benchline.cli;

import picocli.CommandLine;

@CommandLine.Command(name = "passes", hidden = true)
final class PassesCommand {}
