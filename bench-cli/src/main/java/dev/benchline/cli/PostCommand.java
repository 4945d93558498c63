package dev.benchline.cli;

import picocli.CommandLine;

@CommandLine.Command(name = "post", hidden = true)
final class PostCommand {}
