package dev.benchline.runner.backend.cuda;

import static java.util.Comparator.comparing;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.CudaToolkit;
import dev.benchline.runner.backend.Inspection;
import dev.benchline.runner.backend.NativeCode;
import dev.benchline.runner.backend.Nvidia;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.cfamily.CFlags;
import dev.benchline.runner.backend.cfamily.EntryCode;
import dev.benchline.runner.backend.cfamily.NativeCompiler;
import dev.benchline.runner.build.Elf;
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

  /**
   * From Hopper on, instructions such as wgmma need the card's own architecture-specific target.
   */
  private static final int FIRST_WITH_OWN_FEATURES = 90;

  private final Supplier<Optional<String>> architecture;
  private final Supplier<Map<String, String>> cupti;
  private @Nullable Identity identity;

  public CudaCompiler(Variant variant, Tools tools) {
    super(variant, tools);
    this.cupti =
        Suppliers.memoize(
            () ->
                CudaToolkit.cupti(
                    variant.compiler().isEmpty() ? "nvcc" : variant.compiler(), variant, tools));
    this.architecture =
        Suppliers.memoize(
            () ->
                Nvidia.computeCapability("0", variant, tools)
                    .map(
                        number ->
                            "-arch=sm_" + number + (number >= FIRST_WITH_OWN_FEATURES ? "a" : "")));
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

  /** Warning 161 is about unknown pragmas. */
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
      // nvcc refuses -ptx and -cubin with several targets, so the files of a whole compile are
      // kept.
      inspection.runKeepingErrors(
          translation(inspection)
              .then(
                  List.of(
                      "-c",
                      "-Xptxas=-v",
                      "--keep",
                      "--keep-dir",
                      inspection.scratch().toString(),
                      "-o",
                      inspection.scratch().resolve("program.o").toString())),
          inspection.folder().resolve("program.ptxas"));
      Optional<Path> newest =
          InputPaths.inFolder(inspection.scratch()).stream()
              .filter(file -> file.toString().endsWith(".ptx"))
              .max(
                  comparing((Path file) -> file.toString().length()).thenComparing(Path::toString));
      if (newest.isPresent()) {
        Files.move(newest.get(), inspection.folder().resolve("program.ptx"));
      }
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
    Variant plain = unoptimised(List.of("-O0", "-G"));
    // nvcc refuses -G beside an option that has ptxas optimise.
    return Optional.of(
        plain.withFlags(
            CFlags.options(plain.flags()).stream()
                .filter(option -> !option.get(0).matches("(-Xptxas|--ptxas-options|--?dopt).*"))
                .flatMap(List::stream)
                .toList()));
  }

  @Override
  public Command server(Path artifact, Program program) {
    return super.server(artifact, program).with(cupti.get());
  }

  /** nvcc names its temporary files by its process id, and those names reach the symbol table. */
  @Override
  public String artifactHash(Path artifact, Tools unused) {
    return Elf.codeHash(artifact, artifact);
  }

  /** The driver is loaded only while the program runs, so {@code ldd} does not list it. */
  @Override
  public Optional<String> runtimeHash(Path artifact) throws BenchmarkFailure {
    return super.runtimeHash(artifact)
        .map(libraries -> Hashes.of(libraries, Nvidia.driverVersion(variant, tools).orElse("")));
  }

  @Override
  public String device(Command server) throws BenchmarkFailure {
    return tools.ask(server.then(List.of("--describe"))).strip();
  }

  @Override
  public String findDevice() throws BenchmarkFailure {
    return Nvidia.requireName("0", variant, tools);
  }
}
