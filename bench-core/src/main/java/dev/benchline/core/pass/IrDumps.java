package dev.benchline.core.pass;

import com.google.inject.TypeLiteral;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.FormatChoice;
import jakarta.inject.Inject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the IR after each pass, in any known format. */
public final class IrDumps {
  private static final String ADVICE =
      """
      Make them with one of these (or use "benchline passes capture PROGRAM"):
        clang       -mllvm -print-changed 2> FILE
        MLIR, IREE  --mlir-print-ir-after-all --mlir-disable-threading 2> FILE
        gcc         -fdump-tree-all -dumpdir DIR/
        XLA         XLA_FLAGS="--xla_dump_to=DIR --xla_dump_hlo_pass_re=.+"
        CINN        FLAGS_cinn_pass_visualize_dir=DIR
        Futhark     futhark dev PASSES PROGRAM > DIR/NN-PASS.fut_soacs""";

  private final FormatChoice<IrDump> formats;

  /** Knows Benchline's own formats, and no plug-in's. */
  public IrDumps() {
    this(Extensions.builtIn().named(new TypeLiteral<Format<IrDump>>() {}));
  }

  /** Formats are tried in the map's order. */
  @Inject
  public IrDumps(Map<String, Format<IrDump>> formats) {
    this.formats = new FormatChoice<>(formats, "dumps", ADVICE);
  }

  /**
   * Reads a log, a folder or a capture. Its files must stay until the dump's texts have been
   * loaded.
   */
  public IrDump read(Path path) {
    return read(path, null);
  }

  /** As {@link #read(Path)}, in the named format unless that is null. */
  public IrDump read(Path path, @Nullable String format) {
    Optional<CompilerCapture> capture = CompilerCapture.at(path);
    if (capture.isPresent()) {
      return formats
          .read(capture.get().require(CompilerCapture.Part.IR), format)
          .from(capture.get());
    }
    return formats
        .find(path, format)
        .or(() -> onlyLog(path).flatMap(log -> formats.find(log, format)))
        .orElseThrow(() -> formats.nothingIn(path.toString()));
  }

  private static Optional<Path> onlyLog(Path folder) {
    List<Path> files = Files.isDirectory(folder) ? InputPaths.inFolder(folder) : List.of();
    return files.size() == 1 ? Optional.of(files.get(0)) : Optional.empty();
  }
}
