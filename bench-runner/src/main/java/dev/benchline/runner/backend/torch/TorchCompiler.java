package dev.benchline.runner.backend.torch;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.benchline.core.Program;
import dev.benchline.core.capture.CompilerCapture;
import dev.benchline.core.file.InputPaths;
import dev.benchline.core.tool.torch.GraphBreak;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.Command;
import dev.benchline.runner.backend.Compilation;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.CudaToolkit;
import dev.benchline.runner.backend.Inspection;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import dev.benchline.runner.backend.python.Python;
import dev.benchline.runner.backend.python.PythonSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Python functions and modules under PyTorch. They are compiled in the server, before any timing.
 * The variant's flags go to the server.
 */
public final class TorchCompiler implements CompilerDriver {
  /** The first with Dynamo's {@code fail_on_recompile_limit_hit}. */
  private static final String OLDEST_VERSION = "2.7";

  private static final String EAGER = "--eager";
  private static final String TUNING = "TRITON_CACHE_AUTOTUNING";
  private static final String CACHE = "TORCHINDUCTOR_CACHE_DIR";

  private final String device;
  private final Variant variant;
  private final Tools tools;
  private final Python python;
  private final Supplier<Map<String, String>> tracing;

  /** {@code device} is {@code cpu} or {@code cuda}. */
  public TorchCompiler(String device, boolean eager, Variant given, Tools tools) {
    this.device = device;
    // Inductor's workers would outlive a fork, and run beside the calls.
    Variant set =
        given
            .overlaidWith(Variant.PLAIN.withFlags(eager ? List.of(EAGER) : List.of()))
            .withVariable("TORCHINDUCTOR_COMPILE_THREADS", "1");
    // Otherwise each process would tune a Triton kernel anew, and might pick another configuration.
    set = set.withVariable(TUNING, given.variable(TUNING).orElse("1"));
    this.variant = device.equals("cpu") ? set.withVariable("CUDA_VISIBLE_DEVICES", "") : set;
    this.tools = tools;
    this.tracing = Suppliers.memoize(() -> CudaToolkit.tracing(given, tools));
    this.python = new Python(variant.compiler(), variant, tools);
  }

  @Override
  public Identity identify() throws BenchmarkFailure {
    List<String> steering =
        Sets.union(variant.environment().keySet(), variant.inherited().variables().keySet())
            .stream()
            .filter(
                name -> name.matches("TORCH(INDUCTOR|DYNAMO)_(?!COMPILE_THREADS|CACHE_DIR).*|CXX"))
            .toList();
    Identity identity =
        python.identify("PyTorch", OLDEST_VERSION, Map.of("torch", "*.[ps][yo]"), steering);
    findDevice();
    return identity;
  }

  @Override
  public Set<Path> sources(Program program) {
    return PythonSources.of(program, variant);
  }

  @Override
  public void compile(Compilation compilation) throws IOException {
    Files.createFile(compilation.artifact());
  }

  /** The folder in the store keeps only what Inductor finds out about the machine. */
  @Override
  public Command server(Path artifact, Program program) throws BenchmarkFailure {
    return server(program.file())
        .with(device.equals("cpu") ? Map.of() : tracing.get())
        .then(variant.flags());
  }

  private Command server(Path file) throws BenchmarkFailure {
    return python
        .server("torch", device, file)
        .with(Map.of(CACHE, tools.cached("inductor", empty -> {}).toString()));
  }

  /** Inductor's debug folders, and Dynamo's log of graph breaks. */
  @Override
  public void inspect(CompilerCapture.Part part, Inspection inspection)
      throws BenchmarkFailure, IOException {
    if (part != CompilerCapture.Part.GRAPH || variant.flags().contains(EAGER)) {
      return;
    }
    inspection.call(
        Map.of(
            "TORCH_COMPILE_DEBUG",
            "1",
            "TORCH_COMPILE_DEBUG_DIR",
            inspection.scratch().toString(),
            "TORCHINDUCTOR_FX_GRAPH_CACHE",
            "0",
            "TORCHINDUCTOR_AUTOGRAD_CACHE",
            "0",
            "TORCH_LOGS",
            "graph_breaks"),
        inspection.folder().resolve(GraphBreak.LOG));
    for (Path file : InputPaths.inFolder(inspection.scratch())) {
      if (String.valueOf(file.getFileName())
          .matches(
              "fx_graph_transformed\\.py|ir_p\\w+_fusion\\.txt|output_code\\.py|inductor_provenance_tracking_node_mappings\\.json")) {
        Path kept =
            inspection.folder().resolve(file.subpath(file.getNameCount() - 2, file.getNameCount()));
        MoreFiles.createParentDirectories(kept);
        Files.move(file, kept);
      }
    }
  }

  @Override
  public Optional<Variant> reference() {
    return Optional.of(
        new Variant(
            "",
            device.equals("cpu") ? "torch" : "torch-cuda",
            variant.compiler(),
            List.of(EAGER),
            List.of(),
            variant.environment()));
  }

  @Override
  public String device(Command server) throws BenchmarkFailure {
    return findDevice();
  }

  @Override
  @CanIgnoreReturnValue
  public String findDevice() throws BenchmarkFailure {
    return device.equals("cpu") ? "" : python.describe(server(Path.of("")));
  }
}
