package dev.benchline.cli;

import dev.benchline.core.pass.IrDump;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of the commands that read the IR after each pass. */
final class DumpFlags {
  @Mixin FromFlag from = new FromFlag();

  @Option(
      names = "--function",
      paramLabel = "NAME",
      description = "Take only this function; * stands for any text.")
  @Nullable String function;

  @Option(
      names = "--strict",
      description = "Count differences in names, attributes and debug information too.")
  boolean strict;

  IrDump read(Context context, Path path) {
    return context.benchline().artifacts().dump(path, function);
  }
}
