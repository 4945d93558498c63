"""Runs Python functions and modules through torch.compile, or eagerly."""

import collections
import contextlib
import dataclasses
import functools
import importlib
import itertools
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
import torch._dynamo
import torch._inductor.config
import torch._inductor.metrics
from benchline_clock import Clock, Timing
from benchline_functions import COARSE_TOLERANCE, Functions
from benchline_guards import Guards, as_bytes, copied_into, is_plain
from benchline_program import literal
from benchline_runtime import Event, Failure, Runtime, event, padding_bytes
from benchline_state import Saved, SavedValue, State
from torch._dynamo.utils import counters
from torch.utils import _pytree as trees

MOST_RECOMPILES = 20
OUTSIDE_OPERATORS = "Python between the operators"
RANDOM_NOTE = "result unchecked: it draws random numbers, so eager mode's result stands in for it"
STORABLE = (torch.float16, torch.float32, torch.float64)


def start(device: str, options: list[str]) -> Runtime:
    return Torch(device, options)


def prepare_parent(device: str, options: list[str]) -> None:
    if "--eager" in options:
        return
    if device == "cpu":
        warm_up_compiler(device)
    else:
        importlib.import_module("torch._inductor.compile_fx")


@functools.cache
def warm_up_compiler(device: str) -> None:
    """The first compile also imports and probes. Its tensors are too small to start threads."""
    torch.compile(lambda x: (x * x).softmax(-1) @ x)(torch.ones(16, 16, device=device))
    torch._dynamo.reset()
    torch._inductor.metrics.reset()
    counters.clear()


def cpu_nanos() -> float:
    """Includes child processes, such as the C++ compiler."""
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


class SavedTensor(Saved):
    """The copy waits on the host, so that a large model still fits its device."""

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor
        self.view = tensor.detach()
        self.before = self.view.to("cpu", copy=True)
        self.version = self.writes()
        self.has_gradient = tensor.is_leaf and tensor.requires_grad
        self.was_written = False

    def writes(self) -> int:
        return 0 if self.tensor.is_inference() else int(self.tensor._version)

    def has_changed(self) -> bool:
        self.was_written = self.writes() != self.version or not are_equal(
            self.tensor.detach().cpu(), self.before
        )
        self.before = self.before.to(self.view.device) if self.was_written else self.before
        return self.was_written or (self.has_gradient and self.tensor.grad is not None)

    def restore(self) -> None:
        if self.has_gradient:
            self.tensor.grad = None
        if self.was_written:
            with torch.inference_mode(self.tensor.is_inference()), torch.no_grad():
                if not self.tensor.is_set_to(self.view):
                    self.tensor.data = self.view
                self.tensor.copy_(self.before)


def save(item: Any) -> Saved | None:
    if type(item) is torch.Generator:
        return SavedValue(
            lambda: item.get_state().tolist(),
            lambda state: item.set_state(torch.tensor(state, dtype=torch.uint8)),
        )
    if not issubclass(type(item), torch.Tensor) or torch.nn.parameter.is_lazy(item):
        return None
    is_dense = item.layout == torch.strided and not (item.is_nested or item.is_quantized)
    # An expanded tensor cannot be written.
    if not is_dense or item.is_meta or (0 in item.stride() and item.numel() > 1):
        return None
    return SavedTensor(item)


class Call:
    """One function with its arguments. Every call starts from the same state."""

    def __init__(self, function: Any, arguments: list[Any], device: str, clock: Clock) -> None:
        self.function = function
        self.clock = clock
        self.arguments = arguments
        self.wait = torch.cuda.synchronize if device == "cuda" else lambda: None
        self.random_state = (torch.cuda if device == "cuda" else torch).get_rng_state
        self.inputs = [tensor for _, tensor in tensors(arguments)]
        self.state = State([function, arguments], lambda: function(*arguments), save)
        written = {
            id(s.tensor) for s in self.state.changed if type(s) is SavedTensor and s.was_written
        }
        self.inouts = [tensor for tensor in self.inputs if id(tensor) in written]
        after = self.random_state()
        self.restore()
        self.is_random = not torch.equal(after, self.random_state())

    def restore(self) -> None:
        self.state.restore()
        for tensor in self.inputs:
            tensor.grad = None
        self.wait()

    def copied_arguments(self, copy: Callable[[Any], Any]) -> list[Any]:
        """With a copy of each plain tensor among them that is only read, and shares no storage."""
        users = collections.Counter(
            t.untyped_storage().data_ptr() for t in self.inputs if t.layout == torch.strided
        )
        return [
            copy(a)
            if is_plain(a)
            and users[a.untyped_storage().data_ptr()] == 1
            and not any(a is written for written in self.inouts)
            else a
            for a in self.arguments
        ]

    def relocate(self) -> None:
        def behind_padding(tensor: Any) -> Any:
            start = padding_bytes()
            block = tensor.new_empty(start + as_bytes(tensor).numel(), dtype=torch.uint8)
            return copied_into(block, start, tensor)

        self.arguments = self.copied_arguments(behind_padding)
        self.inputs = [tensor for _, tensor in tensors(self.arguments)]

    def overrun(self) -> str | None:
        """Makes one call between guard zones, eagerly, since compiled code allocates for itself."""
        guards = Guards()
        self.restore()
        arguments = self.copied_arguments(guards.around)
        # Code that resizes such a tensor, or runs out of memory, is checked as far as it gets.
        with contextlib.suppress(RuntimeError), torch.compiler.set_stance("force_eager"), guards:
            self.function(*arguments)
        self.wait()
        return next(guards.overruns(), None)

    def run(self) -> Any:
        result = self.function(*self.arguments)
        self.wait()
        return result

    def time(self) -> tuple[list[Any], Timing]:
        """A call in which anything was compiled is made again."""
        for _ in range(MOST_RECOMPILES):
            self.restore()
            compiled = compiles()
            result, timing = self.clock.time(self.run)
            if compiles() == compiled:
                return self.results(result), timing
        raise Failure("it is compiled again in every call; TORCH_LOGS=recompiles says why")

    def results(self, returned: Any) -> list[Any]:
        """The returned values, the arguments that were changed in place, and their gradients."""
        numbers = [x for x in trees.tree_leaves(returned) if isinstance(x, int | float)]
        return [
            *(tensor.detach() for _, tensor in tensors(returned)),
            *map(torch.tensor, numbers),
            *(tensor.detach().clone() for tensor in self.inouts),
            *(tensor.grad for tensor in self.inputs if tensor.is_leaf and tensor.grad is not None),
        ]


class Torch(Functions):
    def __init__(self, device: str, options: list[str]) -> None:
        super().__init__()
        if device == "cuda" and not torch.cuda.is_available():
            raise Failure(
                "no GPU was found for PyTorch: it needs a GPU, its driver, and a build for CUDA"
            )
        self.device = device
        self.eager = "--eager" in options
        self.options: dict[str, Any] = {}
        self.call: Call | None = None
        self.entry = ""
        self.has_new_values = False
        self.results_id = 0
        if compiles():
            # What the file compiled while it was loaded lacks the options below.
            torch._dynamo.reset()
        if (
            "--describe" not in options
            and not self.eager
            and "TORCH_COMPILE_DEBUG" not in os.environ
        ):
            # The side's first server compiles, with a cold cache. Later ones load what it made.
            if not any(self.own.glob("*.json")):
                warm_up_compiler(device)
            os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(self.own)
        os.environ["TRITON_CACHE_DIR"] = str(self.own / "triton")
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

    def device_name(self) -> str:
        return str(torch.cuda.get_device_name()) if self.device == "cuda" else ""

    def has_touched_device(self) -> bool:
        """Even asking whether there is a GPU starts its driver."""
        return self.device == "cuda"

    def to_device(self, entry: str, arguments: list[Any]) -> list[Any]:
        static = self.static_positions(entry)
        return [
            a if i in static else self.in_place_of_latest(i, a) for i, a in enumerate(arguments)
        ]

    def in_place_of_latest(self, position: int, argument: Any) -> Any:
        """New values go into the same tensor, so that an answer that is cached for it shows."""
        placed = self.placed([argument])[0]
        if placed is argument or self.call is None or position >= len(self.call.arguments):
            return placed
        latest = self.call.arguments[position]
        if not is_plain(latest) or (latest.shape, latest.dtype) != (placed.shape, placed.dtype):
            return placed
        self.has_new_values = True
        return latest.copy_(placed)

    def relocated(self, arguments: list[Any]) -> list[Any]:
        assert self.call is not None
        before = self.call.arguments
        self.call.relocate()
        changes = zip(arguments, before, self.call.arguments, strict=True)
        return [given if old is new else new for given, old, new in changes]

    def poison(self) -> None:
        """The allocator hands out the smallest free block that fits, so these take every one."""
        segments = torch.cuda.memory_snapshot() if self.device == "cuda" else []
        sizes = [
            block["size"]
            for segment in segments
            if not any(segment.get("segment_pool_id", ()))
            for block in segment["blocks"]
            if block["state"] == "inactive"
        ]
        held = [
            torch.empty(n, dtype=torch.uint8, device="cuda") for n in sorted(sizes, reverse=True)
        ]
        for block in held:
            block.fill_(255)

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

    def timed_call(self, entry: str, arguments: list[Any]) -> tuple[list[list[Any]], Timing]:
        arguments = [a.item() if isinstance(a, np.ndarray) else a for a in arguments]
        call = None if self.has_new_values else self.call
        self.has_new_values = False
        if call is None or entry != self.entry or not same_objects(call.arguments, arguments):
            began = cpu_nanos()
            counters.clear()
            torch._inductor.metrics.reset()
            call = self.call = Call(self.compiled(entry), arguments, self.device, self.clock)
            self.entry = entry
            describe = functools.partial(self.describe, call, cpu_nanos() - began)
            self.report = self.cached_report(entry + self.shapes_hash(arguments), describe)
        results, timing = call.time()
        if not results:
            raise Failure(f"{entry} has no result and changes no argument. Return what it computes")
        self.results_id = id(results)
        return [results], timing

    def for_checking(self, arrays: list[Any]) -> list[Any]:
        """Compiled code draws other random numbers than eager mode, and than other such code."""
        if self.call is None or not self.call.is_random or id(arrays) != self.results_id:
            return arrays
        with torch.compiler.set_stance("force_eager"):
            return self.call.time()[0]

    def describe(self, call: Call, first_call_nanos: float) -> dict[str, Any]:
        began = cpu_nanos()
        results, _ = call.time()
        figures = {
            "compile-time": (max(0, first_call_nanos - (cpu_nanos() - began)), "ns"),
            "kernels": (torch._inductor.metrics.generated_kernel_count, "count"),
            "graph-breaks": (sum(counters["graph_break"].values()), "count"),
        }
        if "BENCHLINE_GUARDS" not in os.environ and (overrun := call.overrun()):
            raise Failure(f"{self.entry} writes {overrun}. Check its indices, and its masks")
        is_coarse = any(t.dtype == torch.bfloat16 for t in call.inputs + results)
        space = "space 'device'" if self.device == "cuda" else "default space"
        return {
            "notes": call.state.notes() + [RANDOM_NOTE] * (call.is_random and not self.eager),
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
        """Total time for a top-level operator, and self time for the code around operators."""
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
        """A type that the value format lacks is widened, without loss."""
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
