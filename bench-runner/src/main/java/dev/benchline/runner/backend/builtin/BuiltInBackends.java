package dev.benchline.runner.backend.builtin;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.inject.AbstractModule;
import com.google.inject.TypeLiteral;
import dev.benchline.core.plugin.Extensions;
import dev.benchline.runner.backend.Backend;
import dev.benchline.runner.backend.c.CCompiler;
import dev.benchline.runner.backend.cuda.CudaCompiler;
import dev.benchline.runner.backend.futhark.FutharkBackend;
import dev.benchline.runner.backend.iree.IreeCompiler;
import dev.benchline.runner.backend.jax.JaxCompiler;
import dev.benchline.runner.backend.opencl.OpenClCompiler;
import dev.benchline.runner.backend.python.PythonSources;
import dev.benchline.runner.backend.torch.TorchCompiler;
import java.util.Set;

/** Binds Benchline's own backends. */
public final class BuiltInBackends extends AbstractModule {
  @Override
  protected void configure() {
    Extensions.bind(binder(), TypeLiteral.get(Backend.class), backends());
  }

  private static ImmutableMap<String, Backend> backends() {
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
                Set.of("py"),
                "#",
                Set.of("cuda"),
                program -> !PythonSources.usesOnlyTorch(program) && PythonSources.needsGpu(program),
                (v, tools) -> new JaxCompiler("gpu", v, tools)))
        .put("torch", torch("cpu", false, Set.of()))
        .put("torch-eager", torch("cpu", true, Set.of()))
        .put("torch-cuda", torch("cuda", false, Set.of("cuda")))
        .put("torch-cuda-eager", torch("cuda", true, Set.of()))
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

  private static Backend torch(String device, boolean eager, Set<String> aliases) {
    return new Preset(
        Set.of("py"),
        "#",
        aliases,
        program ->
            PythonSources.usesOnlyTorch(program)
                && (device.equals("cuda") || !PythonSources.needsGpu(program)),
        (v, tools) -> new TorchCompiler(device, eager, v, tools));
  }
}
