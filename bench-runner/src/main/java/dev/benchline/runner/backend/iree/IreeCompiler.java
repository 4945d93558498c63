package dev.benchline.runner.backend.iree;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Hashes;
import dev.benchline.core.Json;
import dev.benchline.core.Program;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.result.Unit;
import dev.benchline.core.suite.SourceText;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Compilation;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.CudaToolkit;
import dev.benchline.runner.backend.Inspection;
import dev.benchline.runner.backend.NativeCode;
import dev.benchline.runner.backend.Nvidia;
import dev.benchline.runner.backend.Parameters;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.python.Python;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MLIR modules, through {@code iree-compile} and IREE's Python runtime. */
public final class IreeCompiler implements CompilerDriver {
  private static final String PACKAGES = "iree-base-compiler iree-base-runtime";
  private static final ImmutableList<String> FOR_PROCESSOR =
      ImmutableList.of(
          "--iree-hal-target-device=local",
          "--iree-hal-local-target-device-backends=llvm-cpu",
          "--iree-llvmcpu-target-cpu=host");

  /**
   * The newest target that every IREE knows by number; it has no sm_90. Its PTX runs on later
   * cards.
   */
  private static final int NEWEST_CUDA_TARGET = 80;

  private final boolean cuda;
  private final Variant variant;
  private final Tools tools;
  private final Python python;
  private final Supplier<Map<String, String>> tracing;
  private final Supplier<List<String>> flags = Suppliers.memoize(this::defaultsAndGiven);
  private @Nullable Path compiler;

  /** The variant's compiler may be a Python, or an {@code iree-compile} of the user's own. */
  public IreeCompiler(boolean cuda, Variant variant, Tools tools) {
    this.cuda = cuda;
    this.variant = Parameters.asFlags("--", variant);
    this.tools = tools;
    this.tracing = Suppliers.memoize(() -> CudaToolkit.tracing(variant, tools));
    this.python = new Python(namesPython() ? variant.compiler() : "", variant, tools);
  }

  private boolean namesPython() {
    return variant.compiler().isEmpty() || variant.compiler().matches("(.*/)?python[^/]*");
  }

  private synchronized Path compiler() throws BenchmarkFailure {
    if (compiler == null) {
      compiler =
          namesPython()
              ? Path.of(
                  python
                      .ask(
                          "from iree.compiler.tools.binaries import find_tool; print(find_tool('iree-compile'))",
                          PACKAGES)
                      .get(0))
              : tools.require(
                  variant.compiler(), variant, "Run: python3 -m pip install " + PACKAGES);
    }
    return compiler;
  }

  @Override
  public Identity identify() throws BenchmarkFailure {
    python.ask("import iree.runtime", PACKAGES);
    if (cuda) {
      findDevice();
    }
    String banner =
        tools.ask(Command.of(List.of(compiler().toString(), "--version"), variant.environment()));
    String hash =
        Hashes.of(
            banner,
            tools.hash(compiler()),
            NativeCode.librariesHash(compiler(), variant, tools).orElse(""));
    String version =
        banner.lines().filter(line -> line.contains("compiler version")).findFirst().orElse("IREE");
    return new Identity(
        version.replace("compiler version ", "").replaceFirst(" @.*", "").strip(),
        hash,
        flags.get(),
        Map.of());
  }

  /** iree-compile refuses an option that is given twice, so the user's replace the defaults. */
  private List<String> defaultsAndGiven() {
    List<String> defaults = new ArrayList<>(List.of("--iree-opt-level=O2"));
    if (cuda) {
      int capability =
          Nvidia.computeCapability(deviceNumber(), variant, tools).orElse(NEWEST_CUDA_TARGET);
      defaults.addAll(
          List.of(
              "--iree-hal-target-device=cuda",
              "--iree-cuda-target=sm_" + Math.min(capability, NEWEST_CUDA_TARGET)));
    } else {
      defaults.addAll(FOR_PROCESSOR);
    }
    Set<String> given =
        variant.flags().stream().map(IreeCompiler::optionName).collect(toCollection(HashSet::new));
    // iree-compile aborts if the processor is the host's and its features are not.
    if (given.contains("iree-llvmcpu-target-cpu-features")
        || given.contains("iree-llvmcpu-target-triple")) {
      given.add("iree-llvmcpu-target-cpu");
    }
    defaults.removeIf(flag -> given.contains(optionName(flag)));
    return ImmutableList.copyOf(Iterables.concat(defaults, variant.flags()));
  }

  /** As in {@code --device=cuda://1}, or a UUID in place of the number. */
  private String deviceNumber() {
    return variant.serverOptions().stream()
        .filter(option -> option.startsWith("--device=cuda://"))
        .map(option -> option.replaceAll(".*://|\\?.*", ""))
        .reduce("0", (earlier, later) -> later);
  }

  private static String optionName(String flag) {
    return flag.replaceAll("^--?|=.*", "");
  }

  /** Flags can name libraries of transforms or of bitcode, and a module can name object files. */
  @Override
  public boolean isCacheable(Set<Path> sources) throws BenchmarkFailure {
    return !NativeCode.isWrapper(compiler())
        && variant.flags().stream().noneMatch(flag -> flag.matches("@.*|.*(/|\\.[a-z]).*"))
        && sources.stream()
            .noneMatch(source -> SourceText.read(source).contains("#hal.executable.object"));
  }

  @Override
  public void compile(Compilation compilation) throws BenchmarkFailure, IOException {
    Path statistics = compilation.scratch().resolve("statistics.json");
    Path binaries = Files.createDirectory(compilation.scratch().resolve("binaries"));
    List<String> words =
        List.of(
            compiler().toString(),
            "./" + compilation.program().name(),
            "-o",
            compilation.artifact().toString(),
            "--iree-scheduling-dump-statistics-format=json",
            "--iree-scheduling-dump-statistics-file=" + statistics,
            "--iree-hal-dump-executable-binaries-to=" + binaries);
    compilation.run(
        new Command(words, compilation.program().root(), variant.environment()).then(flags.get()));
    JsonNode dispatches =
        Json.MAPPER
            .readTree(Files.exists(statistics) ? Files.readString(statistics) : "")
            .at("/stream-aggregate/execution/dispatch-count");
    if (dispatches.isNumber()) {
      compilation.record("dispatches", Unit.COUNT, dispatches.doubleValue());
    }
    try (Stream<Path> files = Files.list(binaries)) {
      compilation.record(
          "size.device",
          Unit.BYTES,
          (double) files.mapToLong(file -> file.toFile().length()).sum());
    }
  }

  @Override
  public Command server(Path artifact, Program program) throws BenchmarkFailure {
    return cuda
        ? python.server("iree", "cuda", artifact).with(tracing.get())
        : python.server("iree", "local-task", artifact);
  }

  @Override
  public void inspect(CompilerCapture.Part part, Inspection inspection)
      throws BenchmarkFailure, IOException {
    Path output =
        part == CompilerCapture.Part.GRAPH
            ? inspection.folder().resolve("dispatches.mlir")
            : inspection.scratch().resolve("program.vmfb");
    List<String> words =
        List.of(
            compiler().toString(),
            "./" + inspection.program().name(),
            "-o",
            output.toString(),
            "--mlir-disable-threading",
            "--mlir-elide-elementsattrs-if-larger=64");
    Command compile =
        new Command(words, inspection.program().root(), variant.environment()).then(flags.get());
    switch (part) {
      case TIMINGS ->
          inspection.runKeepingErrors(compile.then(List.of("--mlir-timing")), inspection.log());
      case IR ->
          inspection.runKeepingErrors(
              compile.then(List.of("--mlir-print-ir-after-all")), inspection.log());
      case GRAPH -> inspection.run(compile.then(List.of("--compile-to=flow")));
      case CODE -> {
        inspection.run(
            compile.then(
                List.of("--iree-hal-dump-executable-intermediates-to=" + inspection.scratch())));
        inspection.keep(".*\\.(s|ptx)");
      }
    }
  }

  @Override
  public Optional<Variant> reference() {
    List<String> plain = List.of("--iree-opt-level=O0", "--iree-llvmcpu-target-cpu=generic");
    return Optional.of(
        new Variant("", "iree", variant.compiler(), plain, List.of(), variant.environment()));
  }

  /** Covers IREE's runtime libraries, and for CUDA the driver. */
  @Override
  public Optional<String> runtimeHash(Path artifact) throws BenchmarkFailure {
    List<String> libraries =
        python.ask(
            "import iree._runtime_libs as m, pathlib; print(*sorted(pathlib.Path(m.__path__[0]).glob('*.so')), sep='\\n')",
            PACKAGES);
    return Optional.of(
        Hashes.of(
            libraries.stream()
                .filter(line -> !line.isEmpty())
                .map(file -> tools.hash(Path.of(file)))
                .toList(),
            cuda ? Nvidia.driverVersion(variant, tools).orElse("") : ""));
  }

  @Override
  public String device(Command server) throws BenchmarkFailure {
    return cuda || server.toString().contains("--device=") ? python.describe(server) : "";
  }

  @Override
  @CanIgnoreReturnValue
  public String findDevice() throws BenchmarkFailure {
    return cuda ? Nvidia.requireName(deviceNumber(), variant, tools) : "";
  }
}
