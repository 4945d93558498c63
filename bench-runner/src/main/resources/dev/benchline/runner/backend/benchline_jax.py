"""Runs plain Python functions through JAX and XLA."""

import importlib.util
import inspect
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jax
import numpy as np
from benchline_runtime import ANY, Event, Failure, Runtime, event

# Instructions of a compiled module that launch nothing.
FREE_OPCODES = {"parameter", "constant", "tuple", "get-tuple-element", "bitcast"}


def start(device: str, options: list[str]) -> Runtime:
    return Jax(device, jit="--no-jit" not in options)


def count_kernels(hlo: str) -> int:
    entry = hlo[hlo.rfind("\nENTRY ") :]
    opcodes = re.findall(r"^\s+\S.* = .*?[\]})] ([a-z][\w-]*)\(", entry, re.MULTILINE)
    return sum(opcode not in FREE_OPCODES for opcode in opcodes)


def kernels(capture: Path) -> Iterator[Event]:
    """A GPU's streams, or the processor's operations. A GPU's other lines repeat its streams."""
    planes = list(jax.profiler.ProfileData.from_file(str(capture)).planes)
    devices = [plane for plane in planes if plane.name.startswith("/device:GPU")]
    for plane in devices or planes:
        for number, line in enumerate(plane.lines):
            for span in line.events:
                if devices and line.name.startswith("Stream"):
                    yield event(span.name, span.start_ns, span.duration_ns)
                elif not devices and (operation := dict(span.stats).get("hlo_op")):
                    yield event(operation, span.start_ns, span.duration_ns, f"thread {number}")


class Jax(Runtime):
    def __init__(self, platform: str, jit: bool) -> None:
        super().__init__()
        self.jit = jit
        try:
            self.device = jax.devices(platform)[0]
        except (RuntimeError, AssertionError) as error:
            remedy = "it needs a GPU, its driver, and pip install 'jax[cuda13]' or the like"
            raise Failure(f"JAX has no {platform} device: {remedy}. {error}") from error
        jax.config.update("jax_default_device", self.device)
        self.functions: dict[str, Callable[..., Any]] = {}
        self.compiled: dict[object, tuple[Callable[..., Any], dict[str, Any]]] = {}
        self.always_x64 = False

    def device_name(self) -> str:
        return "" if self.device.platform == "cpu" else str(self.device.device_kind)

    def load(self, path: str) -> None:
        sys.path.insert(0, os.path.dirname(path))
        spec = importlib.util.spec_from_file_location("benchmark", path)
        assert spec is not None and spec.loader is not None
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        self.functions = {name: value for name, value in vars(module).items() if callable(value)}
        self.always_x64 = bool(jax.config.read("jax_enable_x64"))

    def entry_points(self) -> list[str]:
        return [
            name
            for name, f in self.functions.items()
            if getattr(f, "__module__", "") == "benchmark"
        ]

    def parameters(self, entry: str) -> list[inspect.Parameter]:
        if entry not in self.functions:
            raise Failure(f"Unknown entry point: {entry}. The file has no such function")
        parameters = inspect.signature(self.functions[entry]).parameters.values()
        kinds = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
        return [p for p in parameters if p.kind in kinds and p.default is p.empty]

    def static_positions(self, entry: str) -> tuple[int, ...]:
        """Parameters annotated as int or bool are constants of the compiled code, such as sizes."""
        static = (int, bool, "int", "bool")
        return tuple(i for i, p in enumerate(self.parameters(entry)) if p.annotation in static)

    def inputs(self, entry: str) -> list[str]:
        return [ANY for _ in self.parameters(entry)]

    def outputs(self, entry: str) -> list[str]:
        self.parameters(entry)
        return [ANY]

    def to_device(self, entry: str, arguments: list[Any]) -> list[Any]:
        static = self.static_positions(entry)
        # JAX would silently halve a 64-bit input; but 64 bits for all would change its defaults.
        wide = any(a.dtype.itemsize == 8 for i, a in enumerate(arguments) if i not in static)
        jax.config.update("jax_enable_x64", wide or self.always_x64)
        return [
            a if i in static or isinstance(a, jax.Array) else jax.device_put(a, self.device)
            for i, a in enumerate(arguments)
        ]

    def compile(
        self, entry: str, arguments: list[Any]
    ) -> tuple[Callable[..., Any], dict[str, Any]]:
        jitted = jax.jit(self.functions[entry], static_argnums=self.static_positions(entry))
        began = time.process_time_ns()
        compiled = jitted.lower(*arguments).compile()
        figures = {
            "compile-time": {"value": time.process_time_ns() - began, "unit": "ns"},
            "kernels": {"value": count_kernels(compiled.as_text() or ""), "unit": "count"},
        }
        memory = {}
        if (sizes := compiled.memory_analysis()) is not None:
            space = "space 'device'" if self.device_name() else "default space"
            memory[space] = sum(
                getattr(sizes, f"{part}_size_in_bytes") for part in ("argument", "output", "temp")
            )
            if sizes.generated_code_size_in_bytes:
                figures["size.device"] = {
                    "value": sizes.generated_code_size_in_bytes,
                    "unit": "bytes",
                }
        return compiled, {"memory": memory, "figures": figures}

    def timed_call(self, entry: str, arguments: list[Any]) -> tuple[list[list[Any]], int]:
        static = self.static_positions(entry)
        arguments = [a.item() if i in static else a for i, a in enumerate(arguments)]
        if not self.jit:
            with jax.disable_jit():
                return self.time(self.functions[entry], arguments)
        key = (entry, *(a if i in static else (a.shape, a.dtype) for i, a in enumerate(arguments)))
        if key not in self.compiled:
            self.compiled[key] = self.compile(entry, arguments)
        function, self.report = self.compiled[key]
        return self.time(function, [a for i, a in enumerate(arguments) if i not in static])

    def time(
        self, function: Callable[..., Any], arguments: list[Any]
    ) -> tuple[list[list[Any]], int]:
        jax.block_until_ready(arguments)
        began = time.perf_counter_ns()
        result = jax.block_until_ready(function(*arguments))
        nanos = time.perf_counter_ns() - began
        return [[jax.numpy.asarray(leaf) for leaf in jax.tree_util.tree_leaves(result)]], nanos

    def profile(self, entry: str, arguments: list[Any]) -> list[Event]:
        if not hasattr(jax.profiler, "ProfileData"):
            raise Failure("this JAX cannot read its own profiles; upgrade it")
        options = jax.profiler.ProfileOptions()
        options.python_tracer_level = 0
        with tempfile.TemporaryDirectory() as folder:
            with jax.profiler.trace(folder, profiler_options=options):
                self.timed_call(entry, arguments)
            events = [e for capture in Path(folder).rglob("*.xplane.pb") for e in kernels(capture)]
        if self.device_name() and all("thread" in e for e in events):
            raise Failure("JAX's profiler saw no kernel on the GPU; it needs NVIDIA's CUPTI")
        return events

    def to_host(self, array: Any) -> Any:
        return np.asarray(array)
