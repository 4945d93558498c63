package dev.benchline.cli;

import picocli.CommandLine;

@CommandLine.Command(name = "comment", hidden = true)
final class CommentCommand {}
