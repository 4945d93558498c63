package dev.benchline.runner.backend.futhark;

import com.google.common.collect.ImmutableList;
import dev.benchline.runner.backend.Backend;
import dev.benchline.runner.backend.CompilerDriver;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import java.util.Optional;
import java.util.Set;

/** One of the Futhark compiler's backends, by the name of its subcommand. */
public record FutharkBackend(String name) implements Backend {
  public static final ImmutableList<String> NAMES =
      ImmutableList.of(
          "c",
          "multicore",
          "opencl",
          "cuda",
          "hip",
          "ispc",
          "python",
          "pyopencl",
          "wasm",
          "wasm-multicore");

  @Override
  public Set<String> extensions() {
    return Set.of("fut");
  }

  @Override
  public String commentMarker() {
    return "--";
  }

  @Override
  public Optional<Backend> sibling(String other) {
    return Optional.of(new FutharkBackend(other));
  }

  @Override
  public CompilerDriver compiler(Variant variant, Tools tools) {
    return new FutharkCompiler(name, variant, tools);
  }
}
