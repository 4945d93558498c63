"""What JAX and PyTorch share: a file of Python functions, and arguments that Python builds."""

import abc
import contextlib
import hashlib
import inspect
import json
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchline_program import MODULE, job_folder, seed
from benchline_runtime import ANY, Failure, Runtime

# A few rounding errors of bfloat16, which differ between two correct builds.
COARSE_TOLERANCE = 0.03


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def save(file: Path, content: bytes) -> None:
    """Another server may be reading it."""
    partial = file.with_suffix(f".{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(file)


class Functions(Runtime):
    def __init__(self) -> None:
        super().__init__()
        self.namespace: dict[str, Any] = {}
        self.signatures: dict[str, inspect.Signature] = {}
        self.program = ""
        self.own = job_folder("BENCHLINE_OWN")

    def load(self, path: str) -> None:
        self.program = os.path.relpath(path, os.environ.get("BENCHLINE_SIDE", "."))
        self.namespace = vars(sys.modules[MODULE])

    def entry_points(self) -> list[str]:
        return [
            name
            for name, value in self.namespace.items()
            if callable(value) and getattr(value, "__module__", "") == MODULE
        ]

    def function(self, entry: str) -> Any:
        if not callable(self.namespace.get(entry)):
            raise Failure(f"Unknown entry point: {entry}. The file has no such function")
        return self.namespace[entry]

    def parameters(self, entry: str) -> list[inspect.Parameter]:
        """Those that need an argument; failing that, *args."""
        if entry not in self.signatures:
            function = self.function(entry)
            self.signatures[entry] = inspect.signature(getattr(function, "forward", function))
        every = self.signatures[entry].parameters.values()
        positional = [p for p in every if p.kind not in (p.KEYWORD_ONLY, p.VAR_KEYWORD)]
        needed = [p for p in positional if p.default is p.empty and p.kind != p.VAR_POSITIONAL]
        return needed or [p for p in positional if p.kind == p.VAR_POSITIONAL]

    def static_positions(self, entry: str) -> set[int]:
        """Parameters annotated as int or bool are constants of the compiled code, such as sizes."""
        static = (int, bool, "int", "bool")
        return {i for i, p in enumerate(self.parameters(entry)) if p.annotation in static}

    def inputs(self, entry: str) -> list[str]:
        return [ANY for _ in self.parameters(entry)]

    def outputs(self, entry: str) -> list[str]:
        self.function(entry)
        return [ANY]

    @abc.abstractmethod
    def arrays(self, arguments: list[Any]) -> dict[str, Any]:
        """Every array in the arguments, by its path."""

    @abc.abstractmethod
    def with_arrays(self, arguments: list[Any], arrays: list[Any]) -> list[Any]:
        """The arguments with these in place of their own, in the same order."""

    @abc.abstractmethod
    def placed(self, arguments: list[Any]) -> list[Any]:
        """The arguments with every array on the device."""

    def build(self, expression: str) -> list[Any]:
        kept = self.own / f"{digest(expression)}.arguments"
        if kept.exists():
            arguments: list[Any] = self.placed(pickle.loads(kept.read_bytes()))
        else:
            arguments = self.with_shared_values(expression, self.evaluate(expression))
            # What cannot be pickled, such as a closure, is built again by each server.
            with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError, RuntimeError):
                save(kept, pickle.dumps(arguments))
        self.facts["input"] = self.shapes_hash(arguments)
        return arguments

    def evaluate(self, expression: str) -> list[Any]:
        seed()
        value = eval(compile(f"({expression}\n)", "the test block", "eval"), self.namespace)
        return self.placed(list(value) if type(value) is tuple else [value])

    def shapes_hash(self, arguments: list[Any]) -> str:
        """Two sides whose arguments differ in this are doing different work."""
        shapes = sorted((tuple(a.shape), str(a.dtype)) for a in self.arrays(arguments).values())
        return digest(shapes, [a for a in arguments if isinstance(a, int | float | str)])

    def with_shared_values(self, expression: str, arguments: list[Any]) -> list[Any]:
        """Each side builds its own objects, and fills them with the first side's values."""
        name = digest(self.program, expression, self.shapes_hash(arguments))
        shared = job_folder("BENCHLINE_SHARED") / name
        own = self.arrays(arguments)
        if not shared.exists():
            save(shared, pickle.dumps(own))
        # The first side reads them back too, so that the arrays of all sides are made in one way.
        first = pickle.loads(shared.read_bytes())
        if first.keys() == own.keys() and all(first[at].shape == own[at].shape for at in own):
            return self.with_arrays(arguments, [first[at] for at in own])
        # Names have changed, so arrays of one shape are matched in their order.
        queues: dict[object, list[Any]] = {}
        for array in first.values():
            queues.setdefault((array.shape, array.dtype), []).append(array)
        return self.with_arrays(arguments, [queues[a.shape, a.dtype].pop(0) for a in own.values()])

    def cached_report(self, key: str, describe: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """The report of the first server that compiled this. Only that one has a compile time."""
        file = self.own / f"{digest(key)}.json"
        if file.exists():
            return dict(json.loads(file.read_bytes()))
        report = describe()
        figures = {name: f for name, f in report["figures"].items() if name != "compile-time"}
        save(file, json.dumps({**report, "figures": figures}).encode())
        return report
