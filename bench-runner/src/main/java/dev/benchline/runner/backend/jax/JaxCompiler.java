package dev.benchline.runner.backend.jax;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Hashes;
import dev.benchline.core.Program;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.file.InputPaths;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Compilation;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.CudaToolkit;
import dev.benchline.runner.backend.Inspection;
import dev.benchline.runner.backend.Nvidia;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.python.Python;
import dev.benchline.runner.backend.python.PythonSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Python functions under JAX. XLA compiles them in the server, for each dataset's shapes, before
 * any timing.
 */
public final class JaxCompiler implements CompilerDriver {
  /** In 0.5, {@code device_put} does not copy an argument that is to be donated. */
  private static final String OLDEST_VERSION = "0.6.2";

  private static final String NO_JIT = "--no-jit";

  private final String platform;
  private final Variant variant;
  private final Tools tools;
  private final Python python;
  private final Supplier<Map<String, String>> tracing;

  /** {@code platform} is {@code cpu} or {@code gpu}. The variant's flags are XLA's. */
  public JaxCompiler(String platform, Variant variant, Tools tools) {
    this.platform = platform;
    // By default JAX takes most of a GPU's memory at once, which leaves none for the other side.
    Variant set =
        variant.withVariable(
            "XLA_PYTHON_CLIENT_PREALLOCATE",
            variant.variable("XLA_PYTHON_CLIENT_PREALLOCATE").orElse("false"));
    set = platform.equals("cpu") ? set.withVariable("JAX_PLATFORMS", "cpu") : set;
    String flags = XlaFlags.append(variant.variable("XLA_FLAGS").orElse(""), variant.flags());
    this.variant = flags.isEmpty() ? set : set.withVariable("XLA_FLAGS", flags);
    this.tools = tools;
    this.tracing = Suppliers.memoize(() -> CudaToolkit.tracing(variant, tools));
    this.python = new Python(variant.compiler(), this.variant, tools);
  }

  @Override
  public Identity identify() throws BenchmarkFailure {
    Identity identity =
        python.identify(
            "JAX",
            OLDEST_VERSION,
            ImmutableMap.of("jax", "*.py", "jaxlib", "*.so"),
            List.of("XLA_FLAGS", "JAX_ENABLE_X64", "JAX_DEFAULT_MATMUL_PRECISION"));
    findDevice();
    if (platform.equals("cpu")) {
      return identity;
    }
    // The compiler for a GPU is in a plug-in, and the driver compiles its PTX.
    List<String> plugIns =
        python.ask(
            "import jax_plugins, pathlib; [print(f) for p in jax_plugins.__path__ for f in sorted(pathlib.Path(p).rglob('*.so'))]",
            "'jax[cuda13]'");
    String driver =
        Nvidia.driverVersion(variant, tools).map(version -> ", driver " + version).orElse("");
    return new Identity(
        identity.version() + driver,
        Hashes.of(
            identity.hash(),
            plugIns.stream().map(file -> tools.hash(Path.of(file))).toList(),
            driver),
        identity.flags(),
        identity.environment());
  }

  @Override
  public Set<Path> sources(Program program) {
    return PythonSources.of(program, variant);
  }

  @Override
  public void compile(Compilation compilation) throws IOException {
    Files.createFile(compilation.artifact());
  }

  @Override
  public Command server(Path artifact, Program program) throws BenchmarkFailure {
    Command server = python.server("jax", platform, program.file());
    // Autotuning may pick other kernels each time, unless its results are kept.
    return platform.equals("cpu")
        ? server
        : server
            .with(tracing.get())
            .with(
                Map.of(
                    "XLA_FLAGS",
                    XlaFlags.append(
                        variant.variable("XLA_FLAGS").orElse(""),
                        List.of(
                            "--xla_gpu_per_fusion_autotune_cache_dir="
                                + tools.cached("autotuning" + findDevice(), empty -> {})))));
  }

  @Override
  public void inspect(CompilerCapture.Part part, Inspection inspection)
      throws BenchmarkFailure, IOException {
    Map<String, String> variables = new HashMap<>(Map.of("JAX_ENABLE_COMPILATION_CACHE", "false"));
    if (part == CompilerCapture.Part.TIMINGS) {
      variables.putAll(
          Map.of("TF_CPP_MIN_LOG_LEVEL", "0", "TF_CPP_VMODULE", "hlo_pass_pipeline=1"));
      inspection.call(variables, inspection.log());
      return;
    }
    List<String> dump = new ArrayList<>(List.of("--xla_dump_to=" + inspection.scratch()));
    if (part == CompilerCapture.Part.IR) {
      dump.add("--xla_dump_hlo_pass_re=.+");
    }
    variables.put("XLA_FLAGS", XlaFlags.append(variant.variable("XLA_FLAGS").orElse(""), dump));
    variables.put("BENCHLINE_XLA_DUMPS", inspection.scratch().toString());
    inspection.call(variables, inspection.scratch().resolve("errors"));
    if (part == CompilerCapture.Part.CODE) {
      disassemble(inspection);
    }
    inspection.keep(
        switch (part) {
          case GRAPH -> ".*after_optimizations\\.txt";
          case CODE -> platform.equals("cpu") ? ".*ir-with-opt.*\\.ll" : ".*\\.ptx";
          default -> ".*(\\.after_.*|_optimizations)\\.txt|.*\\.debug_options";
        });
  }

  /** For a processor, XLA dumps object files and no assembly. */
  private void disassemble(Inspection inspection) throws BenchmarkFailure {
    Optional<Path> objdump = tools.find("objdump", variant);
    for (Path file : InputPaths.inFolder(inspection.scratch())) {
      if (objdump.isPresent() && MoreFiles.getFileExtension(file).equals("o")) {
        List<String> words =
            List.of(objdump.get().toString(), "-drs", "--no-show-raw-insn", file.toString());
        inspection.runKeepingOutput(
            Command.of(words, Map.of("LC_ALL", "C")),
            inspection.folder().resolve(MoreFiles.getNameWithoutExtension(file) + ".objdump"));
      }
    }
  }

  @Override
  public Optional<Variant> reference() {
    Variant plain =
        new Variant(
            "",
            "jax",
            variant.compiler(),
            List.of(),
            List.of(NO_JIT),
            Maps.filterKeys(variant.environment(), name -> !name.startsWith("XLA_")));
    return Optional.of(plain);
  }

  @Override
  public String device(Command server) throws BenchmarkFailure {
    return findDevice();
  }

  @Override
  @CanIgnoreReturnValue
  public String findDevice() throws BenchmarkFailure {
    return platform.equals("cpu")
        ? ""
        : python.describe(python.server("jax", platform, Path.of("")));
  }

  @Override
  public Optimiser optimiser() {
    return Optimiser.XLA;
  }
}
