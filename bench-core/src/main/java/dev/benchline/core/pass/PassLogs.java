package dev.benchline.core.pass;

import com.google.inject.TypeLiteral;
import dev.benchline.core.BenchlineException;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.core.plugin.Format;
import dev.benchline.core.plugin.FormatChoice;
import jakarta.inject.Inject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads pass timings in any known format. */
public final class PassLogs {
  private static final String ADVICE =
      """
      Save the compiler's standard error, with one of these (or use "benchline passes capture PROGRAM"):
        Futhark     -v
        clang, gcc  -ftime-report (clang also -ftime-trace -ftime-trace-granularity=0)
        opt         -time-passes
        MLIR, IREE  --mlir-timing --mlir-disable-threading
        XLA         TF_CPP_MIN_LOG_LEVEL=0 TF_CPP_VMODULE=hlo_pass_pipeline=1""";

  private final FormatChoice<PassLog> formats;

  /** Knows Benchline's own formats, and no plug-in's. */
  public PassLogs() {
    this(Extensions.builtIn().named(new TypeLiteral<Format<PassLog>>() {}));
  }

  /** Formats are tried in the map's order. */
  @Inject
  public PassLogs(Map<String, Format<PassLog>> formats) {
    this.formats = new FormatChoice<>(formats, "pass timings", ADVICE);
  }

  /** The logs of a file, a folder or a capture. */
  public List<PassLog> read(Path path) {
    return read(path.toString(), null);
  }

  /**
   * At least one log, all of one tool. Files that hold none are passed over.
   *
   * @param typed a file, a folder, a capture or a wildcard
   * @param format null to recognise it
   */
  public List<PassLog> read(String typed, @Nullable String format) {
    List<PassLog> logs = new ArrayList<>();
    for (Path file : files(typed)) {
      formats
          .find(file, format)
          .ifPresent(
              log -> {
                if (log.passes().isEmpty()) {
                  throw new BenchlineException(
                      "pass timings found but unreadable: "
                          + file
                          + ": no pass has a time; is it cut short?\n"
                          + ADVICE);
                } else if (!logs.isEmpty() && !logs.get(0).tool().equals(log.tool())) {
                  throw new BenchlineException(
                      typed
                          + ": holds timings of both "
                          + logs.get(0).tool()
                          + " and "
                          + log.tool()
                          + "; name the files of one, as in 'logs/clang-*'");
                }
                logs.add(log);
              });
    }
    if (logs.isEmpty()) {
      throw formats.nothingIn(typed);
    }
    return logs;
  }

  private static List<Path> files(String typed) {
    if (InputPaths.isWildcard(typed)) {
      return InputPaths.matching(typed);
    }
    Path path =
        CompilerCapture.at(Path.of(typed))
            .map(capture -> capture.require(CompilerCapture.Part.TIMINGS))
            .orElse(Path.of(typed));
    return Files.isDirectory(path) ? InputPaths.inFolder(path) : List.of(path);
  }
}
