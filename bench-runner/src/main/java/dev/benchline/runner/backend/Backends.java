package dev.benchline.runner.backend;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import jakarta.inject.Inject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The backends by name, and the choice of one for a file. */
public final class Backends {
  private final ImmutableMap<String, Backend> byName;

  /** Benchline's own backends, and no plug-in's. */
  public Backends() {
    this(builtIn());
  }

  /** Where several take an extension, the first in the map's order is the default. */
  @Inject
  public Backends(Map<String, Backend> byName) {
    this.byName = ImmutableMap.copyOf(byName);
  }

  static ImmutableMap<String, Backend> builtIn() {
    return ImmutableMap.<String, Backend>builder()
        .putAll(Maps.toMap(FutharkBackend.NAMES, FutharkBackend::new))
        .put(
            "gcc",
            new Preset(
                CCompiler.EXTENSIONS,
                "//",
                Set.of("c", "cpp", "g++"),
                (v, tools) -> new CCompiler("gcc", v, tools)))
        .put(
            "clang",
            new Preset(
                CCompiler.EXTENSIONS,
                "//",
                Set.of("clang++"),
                (v, tools) -> new CCompiler("clang", v, tools)))
        .put("cl", new Preset(Set.of("cl"), "//", Set.of("opencl"), OpenClCompiler::new))
        .put("nvcc", new Preset(Set.of("cu"), "//", Set.of("cuda"), CudaCompiler::new))
        .put(
            "jax",
            new Preset(Set.of("py"), "#", Set.of(), (v, tools) -> new JaxCompiler("cpu", v, tools)))
        .put(
            "jax-gpu",
            new Preset(
                Set.of("py"), "#", Set.of("cuda"), (v, tools) -> new JaxCompiler("gpu", v, tools)))
        .put(
            "iree",
            new Preset(
                Set.of("mlir"), "//", Set.of(), (v, tools) -> new IreeCompiler(false, v, tools)))
        .put(
            "iree-cuda",
            new Preset(
                Set.of("mlir"),
                "//",
                Set.of("cuda"),
                (v, tools) -> new IreeCompiler(true, v, tools)))
        .buildOrThrow();
  }

  /** These backends and a project's own, which come first and may replace them. */
  public Backends withFirst(Map<String, ? extends Backend> own) {
    Map<String, Backend> all = new LinkedHashMap<>(own);
    byName.forEach(all::putIfAbsent);
    return new Backends(all);
  }

  public Set<String> names() {
    return byName.keySet();
  }

  /** A name that is not known is left to Futhark, whose later versions may have more backends. */
  public Backend named(String name) {
    return byName.getOrDefault(name, new FutharkBackend(name));
  }

  public Set<String> extensions() {
    return byName.values().stream()
        .flatMap(backend -> backend.extensions().stream())
        .collect(toSet());
  }

  /**
   * The variant with its backend filled in; empty if it names one that does not take such files.
   */
  public Optional<Variant> resolve(Variant variant, String extension) {
    Stream<String> candidates =
        variant.backend().isEmpty()
            ? names().stream()
            : Stream.concat(
                Stream.of(variant.backend()),
                names().stream().filter(name -> named(name).aliases().contains(variant.backend())));
    return candidates
        .filter(name -> named(name).extensions().contains(extension))
        .findFirst()
        .map(variant::withBackend);
  }
}
