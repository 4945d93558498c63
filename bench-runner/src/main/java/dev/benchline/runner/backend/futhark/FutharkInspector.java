package dev.benchline.runner.backend.futhark;

import com.google.common.collect.ImmutableList;
import dev.benchline.core.ShellWords;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Inspection;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Captures Futhark's IR. Futhark has no flag to dump its IR, so each prefix of its pipeline is
 * replayed with {@code futhark dev}.
 */
record FutharkInspector(Command futhark, String backend, Variant variant) {
  /** Equal to {@code --standard}, less automatic differentiation. */
  private static final ImmutableList<String> STANDARD_PASSES =
      ImmutableList.of(
          "simplify",
          "inline-conservatively",
          "simplify",
          "inline-aggressively",
          "simplify",
          "cse",
          "simplify",
          "fuse-soacs",
          "cse",
          "simplify",
          "remove-dead-functions");

  void inspect(CompilerCapture.Part part, Inspection inspection)
      throws BenchmarkFailure, IOException {
    Command compile =
        futhark
            .then(
                List.of(
                    backend,
                    "--library",
                    source(inspection),
                    "-o",
                    inspection.scratch().resolve("program").toString()))
            .then(variant.flags());
    switch (part) {
      case TIMINGS -> inspection.runKeepingErrors(compile.then(List.of("-v")), inspection.log());
      case IR -> replay(inspection);
      case GRAPH ->
          dev(
              inspection,
              List.of(prepared().equals("seq") ? "--standard" : "--" + prepared()),
              "kernels.txt");
      case CODE -> {
        inspection.run(compile);
        assemble(inspection);
        inspection.keep("program(\\.kernels)?\\.(c|py|ispc)");
      }
    }
  }

  /** The kernels of the other backends are text in that C, which a driver compiles. */
  private void assemble(Inspection inspection) throws BenchmarkFailure {
    if (backend.equals("c") || backend.equals("multicore")) {
      List<String> words =
          new ArrayList<>(List.of(variant.variable("CC").orElse("cc"), "-w", "program.c"));
      words.addAll(ShellWords.split(variant.variable("CFLAGS").orElse("")));
      words.addAll(
          List.of("-fno-lto", "-S", "-o", inspection.folder().resolve("program.s").toString()));
      inspection.run(new Command(words, inspection.scratch(), futhark.environment()));
    }
  }

  /**
   * Later passes differ from version to version, so they are captured a stage at a time. That also
   * covers a compiler whose first stage has changed.
   */
  private void replay(Inspection inspection) throws BenchmarkFailure {
    // Version 0.25.36 renamed the option of fusion.
    Path help = inspection.scratch().resolve("help.txt");
    inspection.runKeepingOutput(futhark.then(List.of("dev", "--help")), help);
    boolean hasOldName = SourceText.read(help).contains("--fuse-soacs");
    List<String> options = new ArrayList<>();
    dev(inspection, options, "00-input.fut_soacs");
    for (String pass : STANDARD_PASSES) {
      options.add("--" + (pass.equals("fuse-soacs") && !hasOldName ? "fuse" : pass));
      dev(
          inspection,
          options,
          String.format(Locale.ROOT, "%02d-%s.fut_soacs", options.size(), pass));
    }
    int number = options.size();
    for (String pipeline : List.of("standard", prepared(), prepared() + "-mem")) {
      dev(inspection, List.of("--" + pipeline), ++number + "-" + pipeline + "-pipeline.fut_ir");
    }
  }

  private void dev(Inspection inspection, List<String> options, String name)
      throws BenchmarkFailure {
    List<String> understood =
        variant.flags().stream()
            .filter(flag -> flag.equals("--safe") || flag.startsWith("--entry-point"))
            .toList();
    inspection.runKeepingOutput(
        futhark
            .then(List.of("dev"))
            .then(understood)
            .then(options)
            .then(List.of(source(inspection))),
        inspection.folder().resolve(name));
  }

  private String prepared() {
    return switch (backend) {
      case "c", "python", "wasm" -> "seq";
      case "multicore", "ispc", "wasm-multicore" -> "mc";
      default -> "gpu";
    };
  }

  private static String source(Inspection inspection) {
    return "./" + inspection.program().name();
  }
}
