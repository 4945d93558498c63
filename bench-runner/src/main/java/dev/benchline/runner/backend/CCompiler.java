package dev.benchline.runner.backend;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.core.ShellWords;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** C and C++, with gcc or clang. */
final class CCompiler extends NativeCompiler {
  static final ImmutableSet<String> EXTENSIONS = ImmutableSet.of("c", "cpp", "cc", "cxx");

  private final String family;
  private @Nullable Identity identity;

  /** {@code family} is {@code gcc} or {@code clang}. */
  CCompiler(String family, Variant variant, Tools tools) {
    super(variant, tools);
    this.family = family;
  }

  @Override
  public synchronized Identity identify() throws BenchmarkFailure {
    if (identity == null) {
      Command compiler = compiler(Path.of("any.c"));
      Path driver = Path.of(compiler.words().get(0));
      String version =
          tools.ask(compiler.then(List.of("--version"))).lines().findFirst().orElse("");
      List<String> parts =
          new ArrayList<>(
              List.of(
                  version,
                  tools.hash(driver),
                  String.valueOf(Carried.headers(tools).getFileName())));
      // The driver is a thin shell: gcc's work is done by these programs, and clang's by its
      // libraries.
      for (String helper : List.of("cc1", "cc1plus", "as", "ld")) {
        tools
            .find(
                tools.observe(compiler.then(List.of("-print-prog-name=" + helper))).strip(),
                variant)
            .map(tools::hash)
            .ifPresent(parts::add);
      }
      NativeCode.librariesHash(driver, variant, tools).ifPresent(parts::add);
      Map<String, String> environment =
          variant.variables(Lists.asList("CFLAGS", NativeCode.SEARCH_PATHS.toArray(new String[0])));
      identity = new Identity(version, Hashes.of(parts), flags(), environment);
    }
    return identity;
  }

  @Override
  Command compiler(Path program) throws BenchmarkFailure {
    String named = variant.compiler().isEmpty() ? family : variant.compiler();
    String wanted = NativeCode.compilerFor(!MoreFiles.getFileExtension(program).equals("c"), named);
    String remedy =
        "Install it (Debian: apt install "
            + (family.equals("gcc") ? "gcc g++" : family)
            + "), or name another with --compiler";
    return Command.of(
        List.of(tools.require(wanted, variant, remedy).toString()), variant.environment());
  }

  @Override
  List<String> flags() {
    List<String> given = new ArrayList<>(ShellWords.split(variant.variable("CFLAGS").orElse("")));
    given.addAll(variant.flags());
    return ImmutableList.<String>builder()
        .add("-O2")
        .addAll(NativeCode.alignmentUnlessIn(given))
        .addAll(given)
        .build();
  }

  @Override
  List<String> forHostCompiler(List<String> options) {
    return options;
  }

  @Override
  EntryCode.Target target() {
    return EntryCode.Target.HOST;
  }

  @Override
  public void inspect(CompilerCapture.Part part, Inspection inspection)
      throws BenchmarkFailure, IOException {
    Path assembly =
        (part == CompilerCapture.Part.CODE ? inspection.folder() : inspection.scratch())
            .resolve("program.s");
    // Link-time optimisation would put off all that there is to see.
    Command compile =
        translation(inspection).then(List.of("-fno-lto", "-S", "-o", assembly.toString()));
    switch (part) {
      case TIMINGS ->
          inspection.runKeepingErrors(compile.then(List.of("-ftime-report")), inspection.log());
      case IR -> {
        if (identify().version().contains("clang")) {
          inspection.runKeepingErrors(
              compile.then(List.of("-mllvm", "-print-changed")), inspection.log());
        } else {
          inspection.run(
              compile.then(
                  List.of(
                      "-fdump-tree-all",
                      "-fdump-ipa-inline",
                      "-fdump-noaddr",
                      "-dumpdir",
                      inspection.folder() + "/")));
        }
      }
      case CODE -> inspection.run(compile.then(List.of("-g1")));
      case GRAPH -> {}
    }
  }

  @Override
  public Optional<Variant> reference() {
    return Optional.of(unoptimised(List.of("-O0")));
  }

  @Override
  public boolean isSingleThreaded(Program program) {
    return flags().stream()
            .noneMatch(flag -> flag.matches("-fopenmp(=.*)?|-pthread|-l.*|-ftree-parallelize.*"))
        && sourcesOrNone(program)
            .noneMatch(
                source ->
                    source.toString().matches(".*/(thread|future|execution|threads\\.h|omp\\.h)"))
        && !SourceText.read(program.file()).contains("pthread");
  }

  private Stream<Path> sourcesOrNone(Program program) {
    try {
      return sources(program).stream();
    } catch (BenchmarkFailure e) {
      return Stream.empty();
    }
  }
}
