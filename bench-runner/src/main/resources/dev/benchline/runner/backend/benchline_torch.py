"""Runs Python functions and modules through torch.compile, or eagerly."""

import ast
import dataclasses
import functools
import itertools
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import benchline_imports
import numpy as np
import torch
import torch._dynamo
import torch._inductor.config
import torch._inductor.metrics
from benchline_functions import COARSE_TOLERANCE, Functions, digest, literal
from benchline_runtime import Event, Failure, Runtime, event
from torch._dynamo.utils import counters
from torch.utils import _pytree as trees

MOST_RECOMPILES = 20
OUTSIDE_OPERATORS = "Python between the operators"
STORABLE = (torch.float16, torch.float32, torch.float64)


def start(device: str, options: list[str]) -> Runtime:
    return Torch(device, options)


def prepare_parent(device: str, options: list[str]) -> None:
    if device == "cpu" and "--eager" not in options:
        warm_up_compiler(device)


@functools.cache
def warm_up_compiler(device: str) -> None:
    """The first compile also imports and probes. Its tensors are too small to start threads."""
    torch.compile(lambda x: (x * x).softmax(-1) @ x)(torch.ones(16, 16, device=device))
    torch._dynamo.reset()
    torch._inductor.metrics.reset()
    counters.clear()


def cpu_nanos() -> float:
    """With that of the compilers that were started."""
    return 1e9 * sum(os.times()[:4])


def compiles() -> int:
    return int(counters["frames"]["total"])


def tensors(tree: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    for path, leaf in trees.tree_leaves_with_path(tree):
        at = place + trees.keystr(path)
        if isinstance(leaf, torch.Tensor):
            yield at, leaf
        elif isinstance(leaf, torch.nn.Module):
            yield from tensors(dict([*leaf.named_parameters(), *leaf.named_buffers()]), at)
        elif dataclasses.is_dataclass(leaf) and not isinstance(leaf, type):
            yield from tensors(
                {f.name: getattr(leaf, f.name) for f in dataclasses.fields(leaf)}, at
            )


def are_equal(one: Any, other: Any) -> bool:
    return one.shape == other.shape and bool(((one == other) | (one.isnan() & other.isnan())).all())


def set_inductor_option(flag: str) -> None:
    name, equals, value = flag.lstrip("-").partition("=")
    if name not in torch._inductor.config.get_config_copy():
        raise Failure(
            f"{flag} is no flag of the backend torch. Give --eager, --mode=MODE, --fullgraph,"
            " --dynamic, or an option of Inductor as NAME=VALUE"
        )
    setattr(torch._inductor.config, name, literal(value) if equals else True)


def code_of(file: Path) -> object:
    """Comments make no difference."""
    return ast.dump(ast.parse(file.read_bytes())) if file.suffix == ".py" else file.read_bytes()


class Call:
    """One function with its arguments, which are as they were at the start of every call."""

    def __init__(self, function: Any, arguments: list[Any], device: str) -> None:
        self.function = function
        self.arguments = arguments
        self.wait = torch.cuda.synchronize if device == "cuda" else lambda: None
        self.inputs = [tensor for _, tensor in tensors(arguments)]
        self.changed = [(tensor, tensor.detach().clone()) for tensor in self.inputs]
        self.restore()
        versions = [tensor._version for tensor in self.inputs]
        self.function(*arguments)
        self.changed = [
            (tensor, before)
            for (tensor, before), version in zip(self.changed, versions, strict=True)
            if tensor._version != version or not are_equal(tensor, before)
        ]

    def restore(self) -> None:
        torch.manual_seed(0)
        with torch.no_grad():
            for tensor, before in self.changed:
                tensor.copy_(before)
        for tensor in self.inputs:
            tensor.grad = None
        self.wait()

    def time(self) -> tuple[list[Any], int]:
        """A call in which anything was compiled is made again."""
        for _ in range(MOST_RECOMPILES):
            self.restore()
            compiled = compiles()
            began = time.perf_counter_ns()
            result = self.function(*self.arguments)
            self.wait()
            nanos = time.perf_counter_ns() - began
            if compiles() == compiled:
                return self.results(result), nanos
        raise Failure("it is compiled again in every call; TORCH_LOGS=recompiles says why")

    def results(self, returned: Any) -> list[Any]:
        """Then come the arguments that it changed in place, and the gradients that it left."""
        numbers = [x for x in trees.tree_leaves(returned) if isinstance(x, int | float)]
        return [
            *(tensor.detach() for _, tensor in tensors(returned)),
            *map(torch.tensor, numbers),
            *(tensor.detach().clone() for tensor, _ in self.changed),
            *(tensor.grad for tensor in self.inputs if tensor.is_leaf and tensor.grad is not None),
        ]


class Torch(Functions):
    def __init__(self, device: str, options: list[str]) -> None:
        super().__init__()
        if device == "cuda" and not torch.cuda.is_available():
            raise Failure("PyTorch has no CUDA device: it needs a GPU, and a build for CUDA")
        self.device = device
        self.eager = "--eager" in options
        self.options: dict[str, Any] = {}
        self.call: Call | None = None
        self.entry = ""
        self.reads_files = False
        self.scratch = (
            str(self.own),
            os.environ["BENCHLINE_SHARED"],
            os.environ["TORCHINDUCTOR_CACHE_DIR"],
        )
        if (
            "--describe" not in options
            and not self.eager
            and "TORCH_COMPILE_DEBUG" not in os.environ
        ):
            warm_up_compiler(device)
            # So this side's first compile is a cold one, and its later servers load what that made.
            os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(self.own)
        for option in options:
            name, _, value = option.removeprefix("--").partition("=")
            if name in ("mode", "fullgraph", "dynamic", "backend"):
                self.options[name] = literal(value or "true")
            elif name == "profile":
                torch._inductor.config.cpp.enable_kernel_profile = True
            elif name not in ("eager", "describe"):
                set_inductor_option(option)
        if self.eager:
            torch.compiler.set_stance("force_eager")
        # Past its limit, Dynamo would run the function eagerly and only warn.
        torch._dynamo.config.fail_on_recompile_limit_hit = True
        if not any(self.own.glob("*.json")):
            sys.addaudithook(self.notice)

    def notice(self, action: str, details: tuple[Any, ...]) -> None:
        """A file of the project other than a module may differ between the sides unseen."""
        if action in ("open", "ctypes.dlopen") and isinstance(details[0], str | os.PathLike):
            path = os.path.abspath(details[0])
            self.reads_files |= (
                not path.endswith((".py", ".pyc"))
                and not path.startswith(self.scratch)
                and benchline_imports.is_own(path)
            )

    def seed(self) -> None:
        super().seed()
        torch.manual_seed(0)

    def device_name(self) -> str:
        return str(torch.cuda.get_device_name()) if self.device == "cuda" else ""

    def has_touched_device(self) -> bool:
        """Even asking whether there is a GPU starts its driver."""
        return self.device == "cuda"

    def to_device(self, entry: str, arguments: list[Any]) -> list[Any]:
        static = self.static_positions(entry)
        return [a if i in static else self.placed([a])[0] for i, a in enumerate(arguments)]

    def placed(self, arguments: list[Any]) -> list[Any]:
        def place(leaf: Any) -> Any:
            if isinstance(leaf, np.ndarray):
                return torch.tensor(leaf, device=self.device)
            if isinstance(leaf, torch.Tensor) and leaf.device.type != self.device:
                return leaf.detach().to(self.device).requires_grad_(leaf.requires_grad)
            return leaf.to(self.device) if isinstance(leaf, torch.nn.Module) else leaf

        return list(trees.tree_map(place, arguments))

    def arrays(self, arguments: list[Any]) -> dict[str, Any]:
        return {place: tensor.detach() for place, tensor in tensors(arguments)}

    def with_arrays(self, arguments: list[Any], arrays: list[Any]) -> list[Any]:
        for own, given in zip(self.arrays(arguments).values(), arrays, strict=True):
            if not are_equal(own, given.to(own.device)):
                own.copy_(given)
        return arguments

    def compiled(self, entry: str) -> Any:
        """What the author has compiled keeps the author's options."""
        function = self.function(entry)
        if self.eager or any(
            hasattr(function, x) for x in ("_torchdynamo_orig_callable", "_orig_mod")
        ):
            return function
        return torch.compile(function, **self.options)

    def timed_call(self, entry: str, arguments: list[Any]) -> tuple[list[list[Any]], int]:
        arguments = [a.item() if isinstance(a, np.ndarray) else a for a in arguments]
        call = self.call
        if call is None or entry != self.entry or not same_objects(call.arguments, arguments):
            began = cpu_nanos()
            counters.clear()
            torch._inductor.metrics.reset()
            call = self.call = Call(self.compiled(entry), arguments, self.device)
            self.entry = entry
            describe = functools.partial(self.describe, call, cpu_nanos() - began)
            self.report = self.remembered(entry + self.outline(arguments), describe)
        results, nanos = call.time()
        if not results:
            raise Failure(f"{entry} has no result and changes no argument. Return what it computes")
        return [results], nanos

    def describe(self, call: Call, first_call_nanos: float) -> dict[str, Any]:
        began = cpu_nanos()
        results, _ = call.time()
        figures = {
            "compile-time": (max(0, first_call_nanos - (cpu_nanos() - began)), "ns"),
            "kernels": (torch._inductor.metrics.generated_kernel_count, "count"),
            "graph-breaks": (sum(counters["graph_break"].values()), "count"),
        }
        is_coarse = any(t.dtype == torch.bfloat16 for t in call.inputs + results)
        modules = [Path(benchline_imports.SIDE, m) for m in benchline_imports.own_modules()]
        space = "space 'device'" if self.device == "cuda" else "default space"
        return {
            "fingerprint": None if self.reads_files else digest([*map(code_of, modules)]),
            "memory": {space: self.peak_bytes(call)},
            "figures": {
                name: {"value": value, "unit": unit}
                for name, (value, unit) in figures.items()
                if not self.eager
            },
            "tolerance": COARSE_TOLERANCE if is_coarse else None,
        }

    def peak_bytes(self, call: Call) -> int:
        """The arguments, and the most that one call holds besides."""
        held = sum(tensor.nbytes for tensor in call.inputs)
        call.restore()
        if self.device == "cuda":
            torch.cuda.reset_peak_memory_stats()
            before = torch.cuda.memory_allocated()
            call.function(*call.arguments)
            return int(held + torch.cuda.max_memory_allocated() - before)
        with torch.autograd.profiler.profile(profile_memory=True) as profile:
            call.function(*call.arguments)
        changes = [e for e in profile.kineto_results.events() if e.name() == "[memory]"]
        changes.sort(key=lambda change: change.start_ns())
        return int(held + max(itertools.accumulate((c.nbytes() for c in changes), initial=0)))

    def profile(self, entry: str, arguments: list[Any]) -> list[Event]:
        assert self.call is not None
        self.call.restore()
        with torch.profiler.profile() as profile:
            with torch.profiler.record_function(OUTSIDE_OPERATORS):
                self.call.function(*self.call.arguments)
            self.call.wait()
        return [
            event(name, 1000 * span.time_range.start, nanos)
            for span in profile.events()
            for name, nanos in self.own_time(span)
        ]

    def own_time(self, span: Any) -> Iterator[tuple[str, float]]:
        """An operator counts with those that it calls, and whatever only calls them by itself."""
        if self.device == "cuda":
            if span.device_type.name == "CUDA" and span.name != OUTSIDE_OPERATORS:
                yield span.name, 1000 * span.time_range.elapsed_us()
            return
        caller = span.cpu_parent
        while caller is not None and not is_operator(caller):
            caller = caller.cpu_parent
        if caller is None and is_operator(span):
            yield re.sub(r"^graph_\d+_", "", span.name), 1000 * span.cpu_time_total
        elif caller is None:
            yield OUTSIDE_OPERATORS, 1000 * span.self_cpu_time_total

    def to_host(self, array: Any) -> Any:
        """A type that values lack becomes one that holds it exactly."""
        if isinstance(array, np.ndarray):
            return array
        tensor = array.detach().to_dense().cpu().resolve_conj()
        if tensor.is_complex():
            tensor = torch.view_as_real(tensor)
        is_odd = tensor.is_floating_point() and tensor.dtype not in STORABLE
        return (tensor.float() if is_odd else tensor).numpy()


def is_operator(span: Any) -> bool:
    return (
        "::" in span.name and not span.name.startswith(("autograd::", "torch::"))
    ) or "cpp_fused" in span.name


def same_objects(these: list[Any], those: list[Any]) -> bool:
    return all(
        one is other or (isinstance(one, int | float) and one == other)
        for one, other in zip(these, those, strict=True)
    )
