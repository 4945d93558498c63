"""The server for JAX and IREE benchmarks. It speaks Futhark's server protocol.

Usage: benchline_server.py RUNTIME DEVICE FILE [OPTION...]
RUNTIME is jax, torch or iree. With the option --describe, it prints the device's name and ends.
With --profile, "report" lists the kernels of the calls.
"""

import importlib
import json
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TextIO

import benchline_imports
from benchline_runtime import (
    ANY,
    Event,
    Failure,
    Runtime,
    read_value,
    type_name,
    write_value,
)

# How a file starts that holds an expression in place of values.
PYTHON_INPUT = b"python\n"


@dataclass
class Built:
    """All the arguments of a call. Each of its variables stands for them all."""

    arguments: list[Any]


class Server:
    """Holds the variables. Each is a list of arrays, so that one can stand for a whole tuple."""

    def __init__(self, runtime: Runtime, may_profile: bool) -> None:
        self.runtime = runtime
        self.may_profile = may_profile
        self.paused = False
        self.events: list[Event] = []
        self.warnings: set[str] = set()
        self.variables: dict[str, list[Any]] = {}

    def commands(self) -> dict[str, Callable[..., Iterable[str] | None]]:
        return {
            "entry_points": self.runtime.entry_points,
            "inputs": self.runtime.inputs,
            "outputs": self.runtime.outputs,
            "output": self.output,
            "types": lambda: [ANY],
            "fields": self.fields,
            "restore": self.restore,
            "store": self.store,
            "call": self.call,
            "free": self.free,
            "rename": self.rename,
            "clear": self.clear,
            "report": self.report,
            "pause_profiling": lambda: self.pause(True),
            "unpause_profiling": lambda: self.pause(False),
        }

    def variable(self, name: str) -> list[Any]:
        if name not in self.variables:
            raise Failure(f"Unknown variable: {name}")
        return self.variables[name]

    def require_unused(self, name: str) -> None:
        if name in self.variables:
            raise Failure(f"Variable already exists: {name}")

    def output(self, entry: str) -> list[str]:
        types = self.runtime.outputs(entry)
        if len(types) != 1:
            raise Failure(f"{entry} does not have exactly one result; ask for its outputs")
        return types

    def fields(self, name: str) -> None:
        raise Failure(f"Not a record type: {name}")

    def restore(self, path: str, *names_and_types: str) -> None:
        with open(path, "rb") as file:
            if file.read(len(PYTHON_INPUT)) == PYTHON_INPUT:
                built = Built(self.runtime.build(file.read().decode()))
                self.variables.update((name, [built]) for name in names_and_types[::2])
                return
            file.seek(0)
            for name, wanted in zip(names_and_types[::2], names_and_types[1::2], strict=True):
                self.require_unused(name)
                array = read_value(file)
                if wanted not in (ANY, type_name(array)):
                    raise Failure(f"{path} has {type_name(array)} where {wanted} was expected")
                self.variables[name] = [array]
            if file.read(1):
                raise Failure(f"{path} holds more values than were asked for")

    def store(self, path: str, *names: str) -> None:
        with open(path, "wb") as file:
            for name in names:
                for array in self.variable(name):
                    write_value(file, self.runtime.to_host(array))

    def arguments(self, entry: str, inputs: list[list[Any]]) -> list[Any]:
        if any(len(arrays) != 1 for arrays in inputs):
            raise Failure("a script cannot pass on a tuple; write a python input instead")
        if inputs and isinstance(inputs[0][0], Built):
            return inputs[0][0].arguments
        arguments = self.runtime.to_device(entry, [arrays[0] for arrays in inputs])
        for arrays, argument in zip(inputs, arguments, strict=True):
            arrays[0] = argument
        return arguments

    def call(self, entry: str, *names: str) -> list[str]:
        count = len(self.runtime.outputs(entry))
        results, inputs = names[:count], [self.variable(name) for name in names[count:]]
        for name in results:
            self.require_unused(name)
        arguments = self.arguments(entry, inputs)
        values, nanos = self.runtime.timed_call(entry, arguments)
        self.variables.update(zip(results, values, strict=True))
        if self.may_profile and not self.paused:
            try:
                self.events += self.runtime.profile(entry, arguments)
            except Failure as reason:
                self.warnings.add(str(reason))
        return [f"nanoseconds: {nanos}", f"runtime: {nanos // 1000}"]

    def free(self, *names: str) -> None:
        for name in names:
            self.variable(name)
            del self.variables[name]

    def rename(self, old: str, new: str) -> None:
        self.require_unused(new)
        self.variables[new] = self.variable(old)
        del self.variables[old]

    def pause(self, paused: bool) -> None:
        self.paused = paused

    def report(self) -> list[str]:
        events, self.events = self.events, []
        warnings = {"warnings": sorted(self.warnings)} if self.warnings else {}
        modules = benchline_imports.own_modules()
        known = {**warnings, **self.runtime.report, **self.runtime.facts}
        return [json.dumps({"events": events, "modules": modules, **known})]

    def clear(self) -> None:
        self.variables.clear()
        self.runtime.report = {"memory": {}}
        self.runtime.facts.clear()


def explain(error: Exception) -> str:
    """The traceback, from the first frame that is the user's."""
    if isinstance(error, Failure):
        return str(error)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not re.search(r"benchline_\w+\.py$|site-packages|^<frozen", frame.filename)
    ]
    lines = traceback.format_list(frames) + traceback.format_exception_only(error)
    return "".join(lines).rstrip()


def serve(server: Server, commands: TextIO, replies: TextIO) -> None:
    handlers = server.commands()
    print("%%% OK", file=replies, flush=True)
    for line in commands:
        words = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line)] or [""]
        try:
            if words[0] not in handlers:
                raise Failure(f"Unknown command: {words[0]}")
            lines = list(handlers[words[0]](*words[1:]) or [])
        except Exception as error:
            lines = ["%%% FAILURE", explain(error).replace("%%% OK", "OK")]
        sys.stdout.flush()
        print("\n".join([*lines, "%%% OK"]), file=replies, flush=True)


def list_imports(file: str, earlier: set[str]) -> None:
    """Names the installed modules that were imported since, for a parent to import too."""
    names = [
        name
        for name, module in list(sys.modules.items())
        if name not in earlier
        and benchline_imports.is_installed(str(getattr(module, "__dict__", {}).get("__file__")))
    ]
    if names:
        with open(file, "a", encoding="utf-8") as listing:
            print(*names, file=listing)


def main(words: list[str], imports_file: str = "") -> None:
    # The protocol moves to descriptors of its own, so that a benchmark may print and read at will.
    commands = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    name, device, path, *options = words
    benchline_imports.install()
    try:
        runtime: Runtime = importlib.import_module(f"benchline_{name}").start(device, options)
        if "--describe" in options:
            print(runtime.device_name(), file=replies, flush=True)
            return
        earlier = set(sys.modules)
        runtime.load(path)
        if imports_file and not runtime.has_touched_device():
            list_imports(imports_file, earlier)
    except Exception as error:
        if "--describe" in options:
            sys.exit(explain(error))
        print("%%% FAILURE", explain(error), "%%% OK", sep="\n", file=replies, flush=True)
        os._exit(1)
    serve(Server(runtime, "--profile" in options), commands, replies)
    sys.stdout.flush()
    # Tearing the interpreter down takes longer than a whole pair of measurements.
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1:])
