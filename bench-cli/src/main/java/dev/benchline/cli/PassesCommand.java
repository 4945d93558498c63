package dev.benchline.cli;

import picocli.CommandLine;

@CommandLine.Command(
    name = "passes",
    header = "See what a compiler's passes took and did, and where two builds part.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Example:",
      "  benchline passes capture matmul.c --into base",
      "  benchline passes capture matmul.c --into new --with flags=-O3",
      "  benchline passes diverge base new"
    },
    subcommands = {
      PassesCaptureCommand.class,
      PassesTimeCommand.class,
      PassesShowCommand.class,
      PassesDivergeCommand.class
    })
final class PassesCommand {}
