package dev.benchline.core.graph;

import com.google.inject.TypeLiteral;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.FormatChoice;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a graph in any known format. */
public final class GraphFiles {
  private static final String ADVICE =
      """
      Make one with one of these (or use "benchline passes capture PROGRAM"):
        XLA      XLA_FLAGS=--xla_dump_to=DIR
        Futhark  futhark dev --gpu PROGRAM > FILE
        IREE     iree-compile --compile-to=flow -o FILE
        PyTorch  TORCH_COMPILE_DEBUG=1
      CINN     FLAGS_cinn_pass_visualize_dir=DIR""";

  private final FormatChoice<Graph> formats;

  /** Knows Benchline's own formats, and no plug-in's. */
  public GraphFiles() {
    this(Extensions.builtIn().named(new TypeLiteral<Format<Graph>>() {}));
  }

  /** Formats are tried in the map's order. */
  @Inject
  public GraphFiles(Map<String, Format<Graph>> formats) {
    this.formats = new FormatChoice<>(formats, "graphs", ADVICE);
  }

  /** Reads a file, a folder of dumps or a capture. */
  public Graph read(Path path) {
    return read(path, null);
  }

  /** As {@link #read(Path)}, in the named format unless that is null. */
  public Graph read(Path path, @Nullable String format) {
    return formats.read(
        CompilerCapture.at(path)
            .map(capture -> capture.require(CompilerCapture.Part.GRAPH))
            .orElse(path),
        format);
  }
}
