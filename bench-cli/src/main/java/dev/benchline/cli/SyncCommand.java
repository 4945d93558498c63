package dev.benchline.cli;

import picocli.CommandLine;

@CommandLine.Command(name = "sync", hidden = true)
final class SyncCommand {}
