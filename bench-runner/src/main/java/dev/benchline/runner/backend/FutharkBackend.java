package dev.benchline.runner.backend;

import com.google.common.collect.ImmutableList;
import java.util.Set;

/** One of the Futhark compiler's backends, by the name of its subcommand. */
record FutharkBackend(String name) implements Backend {
  static final ImmutableList<String> NAMES =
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
  public CompilerDriver compiler(Variant variant, Tools tools) {
    return new FutharkCompiler(name, variant, tools);
  }
}
