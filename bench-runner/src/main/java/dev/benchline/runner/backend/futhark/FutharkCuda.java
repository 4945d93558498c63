package dev.benchline.runner.backend.futhark;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.benchline.runner.backend.CudaToolkit;
import dev.benchline.runner.backend.Tools;
import dev.benchline.runner.backend.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Lets Futhark's backend {@code cuda} find the toolkit of the {@code nvcc} on {@code PATH}. By
 * itself it looks only where the C compiler does.
 */
final class FutharkCuda {
  /** CUDA 13 gave cuCtxCreate a fourth parameter, which Futhark 0.25 does not pass. */
  private static final String HEADER =
      """
      #include_next <cuda.h>
      #if CUDA_VERSION >= 13000
      #undef cuCtxCreate
      #define BL_FIFTH(a, b, c, d, e, ...) e
      #define BL_CREATE_3(context, flags, device) cuCtxCreate_v4(context, 0, flags, device)
      #define cuCtxCreate(...) BL_FIFTH(__VA_ARGS__, cuCtxCreate_v4, BL_CREATE_3, )(__VA_ARGS__)
      #endif
      """;

  private FutharkCuda() {}

  /** The user's own search paths come before the toolkit's. */
  static Variant withToolkit(Variant variant, Tools tools) {
    CudaToolkit toolkit = CudaToolkit.of("nvcc", variant, tools).orElse(null);
    if (toolkit == null) {
      return variant;
    }
    List<Path> stubs = toolkit.libraries().stream().map(one -> one.resolve("stubs")).toList();
    Variant set = extended(variant, "CPATH", List.of(toolkit.headers()));
    set = extended(set, "LIBRARY_PATH", Iterables.concat(toolkit.libraries(), stubs));
    set = extended(set, "LD_LIBRARY_PATH", toolkit.libraries());
    // Its servers compile their kernels with the headers that one of these leads to.
    return Stream.of("CUDA_HOME", "CUDA_ROOT", "CUDA_PATH")
            .anyMatch(name -> variant.variable(name).isPresent())
        ? set
        : set.withVariable("CUDA_HOME", toolkit.target().toString());
  }

  private static Variant extended(Variant variant, String name, Iterable<Path> folders) {
    return variant.withVariable(
        name,
        Stream.concat(variant.variable(name).stream(), Streams.stream(folders).map(Path::toString))
            .filter(folder -> !folder.isEmpty())
            .collect(joining(":")));
  }

  /** The variable that puts {@link #HEADER} in front of the toolkit's own. */
  static Map<String, String> forCompiling(Variant variant, Path scratch) throws IOException {
    Path folder = Files.createDirectories(scratch.resolve("include"));
    Files.writeString(folder.resolve("cuda.h"), HEADER);
    return Map.of("CPATH", folder + variant.variable("CPATH").map(own -> ":" + own).orElse(""));
  }
}
