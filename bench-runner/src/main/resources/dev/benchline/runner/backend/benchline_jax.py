"""Runs Python functions through JAX and XLA."""

import contextlib
import importlib
import os
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import benchline_imports
import jax
import numpy as np
from benchline_clock import Clock, Timing
from benchline_functions import COARSE_TOLERANCE, Functions, digest
from benchline_program import seed, variables_set
from benchline_runtime import Event, Failure, Runtime, event, padding_bytes
from benchline_state import ATOMS, Saved, SavedArray, State
from benchline_values import NAMES
from benchline_work import work
from jax._src.xla_bridge import backends_are_initialized

# Instructions of a compiled module that launch nothing.
FREE_OPCODES = {"parameter", "constant", "tuple", "get-tuple-element", "bitcast"}

# Calls of code that comes with jaxlib. Any other may be the project's own.
LIBRARY_CALL = re.compile(r"lapack_|cu(solver|sparse|blas)|__(cu|onednn|xla)|TopK")


def start(device: str, options: list[str]) -> Runtime:
    return Jax(device, jit="--no-jit" not in options)


def prepare_parent(device: str, options: list[str]) -> None:
    """Every fork would import this when it first lowers a function."""
    with contextlib.suppress(ImportError):
        importlib.import_module("jaxlib.mlir.dialects.mhlo")


def count_kernels(hlo: str) -> int:
    entry = hlo[hlo.rfind("\nENTRY ") :]
    opcodes = re.findall(r"^\s+\S.* = .*?[\]})] ([a-z][\w-]*)\(", entry, re.MULTILINE)
    return sum(opcode not in FREE_OPCODES for opcode in opcodes)


def numbered(names: str, text: str) -> str:
    numbers: dict[str, int] = {}
    return re.sub(names, lambda name: f"#{numbers.setdefault(name[0], len(numbers))}", text)


def runs_only_compiled_code(function: Any, lowered: Any, optimised: str) -> bool:
    """Otherwise a call also runs code, or reads data, that the module's text does not show."""
    targets = re.findall(r'custom_call_target="([^"]*)"', optimised)
    return (
        type(function) is type(jax.jit(abs))
        and all(map(LIBRARY_CALL.match, targets))
        # Such a node is flattened by Python code in every call.
        and "CustomNode" not in f"{lowered.in_tree}{lowered.out_tree}"
        and not getattr(lowered._lowering, "const_args", None)
        and not benchline_imports.is_own(jax.__file__)
        and threading.active_count() == 1
    )


def fingerprint(function: Any, arguments: list[Any], lowered: Any, optimised: str) -> str | None:
    """Names and source lines make no difference.

    The optimised text leaves out large constants, also those that XLA has folded. So all of XLA's
    input counts too: the lowered module, the compiler's options and JAX's settings.
    """
    source = lowered.as_text()
    scalars = [x for x in jax.tree.leaves(arguments) if not isinstance(x, jax.Array)]
    options = getattr(lowered._lowering, "_compiler_options_kvs", None)
    if (
        not optimised
        or options is None
        or "dense_resource" in source
        or not all(type(x) in ATOMS or isinstance(x, np.generic) for x in scalars)
        or not runs_only_compiled_code(function, lowered, optimised)
    ):
        return None
    header = optimised.partition("\n")[0].partition(",")[2]
    code = "\n".join(re.findall(r"^(?:\s+(?:ROOT )?|ENTRY )?%.*", optimised, re.MULTILINE))
    code = re.sub(r",? metadata=\{[^{}]*\}|[\w.-]+: ", "", code)
    return digest(
        header,
        numbered(r"%[\w.-]+", code),
        numbered(r'@(?:"[^"]*"|[\w.$-]+)', source),
        str(lowered.in_tree),
        scalars,
        options,
        sorted(x for x in jax.config.values.items() if x[0] != "jax_compilation_cache_dir"),
        variables_set,
    )


def save(item: Any) -> Saved | None:
    """JAX's arrays never change, but its references do."""
    return SavedArray(item) if isinstance(item, getattr(jax, "Ref", ())) else None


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


def is_array(leaf: Any) -> bool:
    return isinstance(leaf, jax.Array | np.ndarray)


def is_traced(leaf: Any) -> bool:
    return isinstance(leaf, jax.Array | float | np.generic)


def jitted(function: Any, arguments: list[Any]) -> tuple[Any, Callable[[list[Any]], list[Any]]]:
    """The function as it is compiled, and what it takes of the arguments."""
    if hasattr(function, "lower"):
        return function, list
    traced = [list(map(is_traced, jax.tree.leaves(argument))) for argument in arguments]
    static = [i for i, leaves in enumerate(traced) if not all(leaves)]
    whole = [arguments[i] for i in static]
    if all(jax.tree.leaves(x)[0] is x and type(x).__hash__ is not None for x in whole):
        return jax.jit(function, static_argnums=static), list
    leaves, tree = jax.tree.flatten(arguments)

    def of_arrays(*arrays: Any) -> Any:
        given = iter(arrays)
        every = [next(given) if is_traced(x) else x for x in leaves]
        return function(*jax.tree.unflatten(tree, every))

    return jax.jit(of_arrays), lambda every: list(filter(is_traced, jax.tree.leaves(every)))


@dataclass
class Call:
    function: Any
    select: Callable[[list[Any]], list[Any]]
    report: dict[str, Any]
    # The indices of the leaves that the function consumes.
    donated: set[int] = field(default_factory=set)
    state: State | None = None

    def time(self, arguments: list[Any], clock: Clock) -> tuple[list[Any], Timing, set[int]]:
        """Gives the results, the time, and the leaves that were donated."""
        if self.state is not None:
            self.state.restore()
        leaves, tree = jax.tree.flatten(arguments)
        # Unlike x.copy(), this compiles nothing, which a capture would take for the benchmark's.
        leaves = [
            jax.device_put(x, may_alias=False) if i in self.donated else x
            for i, x in enumerate(leaves)
        ]
        given = jax.block_until_ready(self.select(jax.tree.unflatten(tree, leaves)))
        result, timing = clock.time(lambda: jax.block_until_ready(self.function(*given)))
        return jax.tree.leaves(result), timing, {i for i in self.donated if leaves[i].is_deleted()}


class Jax(Functions):
    def __init__(self, platform: str, jit: bool) -> None:
        super().__init__()
        self.platform = platform
        self.jit = jit
        self.calls: dict[str, Call] = {}
        self.always_x64 = False
        self.result_bytes: list[int] = []
        self.padding: Any = None
        jax.config.update("jax_default_device", platform)

    def device(self) -> Any:
        try:
            return jax.devices(self.platform)[0]
        except (RuntimeError, AssertionError) as error:
            remedy = "it needs a GPU, its driver, and pip install 'jax[cuda13]' or the like"
            raise Failure(f"no GPU was found for JAX: {remedy}. {error}") from error

    def device_name(self) -> str:
        return "" if self.platform == "cpu" else str(self.device().device_kind)

    def has_touched_device(self) -> bool:
        return bool(backends_are_initialized())

    def load(self, path: str) -> None:
        super().load(path)
        self.always_x64 = bool(jax.config.read("jax_enable_x64"))

    def static_positions(self, entry: str) -> set[int]:
        """A dataset's scalar must become a Python value where the author's jit wants it static."""
        options = getattr(self.function(entry), "_jit_info", None)
        return super().static_positions(entry) | set(getattr(options, "static_argnums", ()))

    def to_device(self, entry: str, arguments: list[Any]) -> list[Any]:
        static = self.static_positions(entry)
        # JAX would silently halve a 64-bit input; but 64 bits for all would change its defaults.
        wide = any(a.dtype.itemsize == 8 for i, a in enumerate(arguments) if i not in static)
        jax.config.update("jax_enable_x64", wide or self.always_x64)
        return [
            np.asarray(a) if i in static else self.placed([a])[0] for i, a in enumerate(arguments)
        ]

    def placed(self, arguments: list[Any]) -> list[Any]:
        self.device()

        def place(leaf: Any) -> Any:
            return jax.device_put(leaf) if isinstance(leaf, np.ndarray) else leaf

        return list(jax.tree.map(place, arguments))

    def relocated(self, arguments: list[Any]) -> list[Any]:
        self.padding = jax.device_put(np.empty(padding_bytes(), np.uint8))
        arrays = {id(x): x for x in jax.tree.leaves(arguments) if isinstance(x, jax.Array)}
        copies = {key: jax.device_put(x, may_alias=False) for key, x in arrays.items()}
        return list(jax.tree.map(lambda leaf: copies.get(id(leaf), leaf), arguments))

    def poison(self) -> None:
        jax.block_until_ready(
            jax.device_put([np.full(n, 255, np.uint8) for n in self.result_bytes])
        )

    def arrays(self, arguments: list[Any]) -> dict[str, Any]:
        leaves = jax.tree_util.tree_leaves_with_path(arguments)
        return {jax.tree_util.keystr(place): leaf for place, leaf in leaves if is_array(leaf)}

    def with_arrays(self, arguments: list[Any], arrays: list[Any]) -> list[Any]:
        given = iter(arrays)
        return list(jax.tree.map(lambda leaf: next(given) if is_array(leaf) else leaf, arguments))

    def describe(self, function: Any, arguments: list[Any]) -> dict[str, Any]:
        self.device()
        began = time.process_time_ns()
        lowered = function.lower(*arguments)
        compiled = lowered.compile()
        figures = {"compile-time": {"value": time.process_time_ns() - began, "unit": "ns"}}
        optimised = compiled.as_text() or ""
        figures["kernels"] = {"value": count_kernels(optimised), "unit": "count"}
        memory = {}
        if (sizes := compiled.memory_analysis()) is not None:
            space = "space 'device'" if self.device_name() else "default space"
            parts = ("argument", "output", "temp")
            held = sum(getattr(sizes, f"{part}_size_in_bytes") for part in parts)
            memory[space] = held - sizes.alias_size_in_bytes
            if code_bytes := sizes.generated_code_size_in_bytes:
                figures["size.device"] = {"value": code_bytes, "unit": "bytes"}
        text = lowered.as_text()
        return {
            "memory": memory,
            "figures": figures,
            "work": work(optimised, compiled.cost_analysis() or {}),
            "fingerprint": fingerprint(function, arguments, lowered, optimised),
            "tolerance": COARSE_TOLERANCE if re.search(r"[<x](bf16|f8E\w+)>", text) else None,
        }

    def first_call(self, entry: str, arguments: list[Any], key: str) -> Call:
        if dumps := os.environ.get("BENCHLINE_XLA_DUMPS"):
            for dump_of_set_up in Path(dumps).glob("module_*"):
                dump_of_set_up.unlink()
        if self.jit:
            # Python's and NumPy's random numbers are drawn while the function is traced.
            seed()
            function, select = jitted(self.function(entry), arguments)
            report = self.cached_report(key, lambda: self.describe(function, select(arguments)))
            call = Call(function, select, report)
        else:
            call = Call(jax.disable_jit()(self.function(entry)), list, {"memory": {}})
        leaves = jax.tree.leaves(arguments)
        call.donated = {i for i, leaf in enumerate(leaves) if isinstance(leaf, jax.Array)}

        def once() -> None:
            results, _, call.donated = call.time(arguments, self.clock)
            if not results:
                raise Failure(
                    f"{entry} has no result, so XLA removes all its work. Return what it computes"
                )

        call.state = State([call.function, arguments], once, save)
        return call

    def timed_call(self, entry: str, arguments: list[Any]) -> tuple[list[list[Any]], Timing]:
        arguments = [a.item() if isinstance(a, np.ndarray) else a for a in arguments]
        shapes = [
            (np.shape(x), getattr(x, "dtype", 0)) if is_traced(x) else x
            for x in jax.tree.leaves(arguments)
        ]
        key = re.sub(r" at 0x\w+", "", repr((entry, shapes)))
        if key not in self.calls:
            self.calls[key] = self.first_call(entry, arguments, key)
        self.report = self.calls[key].report
        results, timing, _ = self.calls[key].time(arguments, self.clock)
        arrays = [x if isinstance(x, jax.Array) else jax.numpy.asarray(x) for x in results]
        self.result_bytes = [array.size * array.dtype.itemsize for array in arrays]
        return [arrays], timing

    def profile(self, entry: str, arguments: list[Any]) -> list[Event]:
        if getattr(jax.profiler, "ProfileData", None) is None:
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
        """A type that the value format lacks is widened, without loss."""
        if jax.numpy.issubdtype(array.dtype, jax.dtypes.prng_key):
            array = jax.random.key_data(array)
        host = np.asarray(array)
        if np.iscomplexobj(host):
            return np.stack([host.real, host.imag], axis=-1)
        return host if host.dtype in NAMES else host.astype(np.float32)
