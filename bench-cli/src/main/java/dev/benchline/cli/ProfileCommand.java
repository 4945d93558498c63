package dev.benchline.cli;

import picocli.CommandLine;

@CommandLine.Command(name = "profile", hidden = true)
final class ProfileCommand {}
