package dev.benchline.cli;

import picocli.CommandLine;

@CommandLine.Command(name = "graph", hidden = true)
final class GraphCommand {}
