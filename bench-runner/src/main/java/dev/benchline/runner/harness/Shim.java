package dev.benchline.runner.harness;

import dev.benchline.core.Internal;
import dev.benchline.runner.BenchmarkFailure;
import dev.benchline.runner.backend.BundledSources;
import dev.benchline.runner.backend.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A library that is preloaded into a framework's process, to do what none of its options can. */
@Internal
public final class Shim {
  private Shim() {}

  /** The command with a C file that lies beside {@code owner} preloaded. */
  public static Command preloaded(Class<?> owner, String file, Command command, HarnessSide side)
      throws BenchmarkFailure {
    Path library =
        BundledSources.compiled(
            owner, file, List.of("-O2", "-shared", "-fPIC", "-ldl"), side.tools());
    return command.with(
        Map.of(
            "LD_PRELOAD",
            (library + " " + side.variant().variable("LD_PRELOAD").orElse("")).strip()));
  }
}
