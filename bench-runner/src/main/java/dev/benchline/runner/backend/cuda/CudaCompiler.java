package dev.benchline.runner.backend.cuda;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import dev.benchline.core.Hashes;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Inspection;
import dev.benchline.runner.backend.NativeCode;
import dev.benchline.runner.backend.Nvidia;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.cfamily.CFlags;
import dev.benchline.runner.backend.cfamily.EntryCode;
import dev.benchline.runner.backend.cfamily.NativeCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CUDA, with nvcc. It compiles where there is no GPU; its servers then say that there is none. */
public final class CudaCompiler extends NativeCompiler {
  private static final ImmutableList<String> STEERING =
      ImmutableList.of("NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS");

  private final Supplier<Optional<String>> architecture;
  private @Nullable Identity identity;

  public CudaCompiler(Variant variant, Tools tools) {
    super(variant, tools);
    this.architecture =
        Suppliers.memoize(
            () -> Nvidia.computeCapability(variant, tools).map(number -> "-arch=sm_" + number));
  }

  @Override
  public synchronized Identity identify() throws BenchmarkFailure {
    if (identity == null) {
      Path nvcc = nvcc();
      String banner =
          tools.ask(Command.of(List.of(nvcc.toString(), "--version"), variant.environment()));
      List<String> parts =
          new ArrayList<>(
              List.of(
                  banner,
                  tools.hash(nvcc),
                  String.valueOf(BundledSources.headers(tools).getFileName())));
      Stream.of(nvcc.resolveSibling("ptxas"), nvcc.resolveSibling("../nvvm/bin/cicc"))
          .filter(Files::isRegularFile)
          .map(tools::hash)
          .forEach(parts::add);
      tools.find("g++", variant).map(tools::hash).ifPresent(parts::add);
      Map<String, String> environment =
          variant.variables(
              ImmutableList.<String>builder()
                  .addAll(STEERING)
                  .addAll(NativeCode.SEARCH_PATHS)
                  .build());
      identity =
          new Identity(
              "nvcc " + banner.replaceFirst("(?s).*release \\S+ V(\\S+).*", "$1"),
              Hashes.of(parts),
              flags(),
              environment);
    }
    return identity;
  }

  private Path nvcc() throws BenchmarkFailure {
    return tools.require(
        variant.compiler().isEmpty() ? "nvcc" : variant.compiler(),
        variant,
        "Install the CUDA toolkit (micromamba install -c conda-forge cuda-nvcc), or name it with --compiler");
  }

  /** Warning 161 is of unknown pragmas. */
  @Override
  protected Command compiler(Path program) throws BenchmarkFailure {
    return Command.of(
        List.of(nvcc().toString(), "-diag-suppress=161", "-I."), variant.environment());
  }

  @Override
  protected List<String> flags() {
    boolean hasArchitecture =
        CFlags.has(variant.flags(), "--?(arch|gencode|gpu-architecture|generate-code).*");
    return ImmutableList.<String>builder()
        .addAll(CFlags.has(variant.flags(), "-O.*") ? List.of() : List.of("-O2"))
        .addAll(forHostCompiler(NativeCode.alignmentUnlessIn(variant.flags())))
        .addAll(hasArchitecture ? List.of() : architecture.get().stream().toList())
        .addAll(variant.flags())
        .build();
  }

  /** nvcc hands these to a shell, so any that has more than plain characters is left out. */
  @Override
  protected List<String> forHostCompiler(List<String> options) {
    return options.stream()
        .filter(option -> option.matches("[\\w=./+-]+"))
        .map(option -> "-Xcompiler=" + option)
        .toList();
  }

  @Override
  protected boolean accepts(String option) {
    return true;
  }

  /** These variables name flags and a host compiler that the identity does not look into. */
  @Override
  public boolean isCacheable(Set<Path> sources) throws BenchmarkFailure {
    return super.isCacheable(sources) && variant.variables(STEERING).isEmpty();
  }

  @Override
  protected EntryCode.Target target() {
    return EntryCode.Target.CUDA;
  }

  /** nvcc shows nothing of its passes, but it times the programs that it runs. */
  @Override
  public void inspect(CompilerCapture.Part part, Inspection inspection)
      throws BenchmarkFailure, IOException {
    if (part == CompilerCapture.Part.CODE) {
      inspection.run(
          translation(inspection)
              .then(List.of("-ptx", "-o", inspection.folder().resolve("program.ptx").toString())));
      inspection.runKeepingErrors(
          translation(inspection)
              .then(
                  List.of(
                      "-cubin",
                      "-Xptxas=-v",
                      "-o",
                      inspection.scratch().resolve("program.cubin").toString())),
          inspection.folder().resolve("program.ptxas"));
    } else if (part == CompilerCapture.Part.TIMINGS) {
      inspection.run(
          translation(inspection)
              .then(
                  List.of(
                      "-c",
                      "-o",
                      inspection.scratch().resolve("program.o").toString(),
                      "--time",
                      inspection.log().toString())));
    }
  }

  @Override
  public Optional<Variant> reference() {
    return Optional.of(unoptimised(List.of("-O0", "-G")));
  }

  @Override
  public String device(Command server) throws BenchmarkFailure {
    return tools.ask(server.then(List.of("--describe"))).strip();
  }

  @Override
  public String findDevice() throws BenchmarkFailure {
    return Nvidia.requireName(variant, tools);
  }
}
