"""The commands of Futhark's server protocol."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TextIO

import benchline_imports
from benchline_clock import mark_for_profiler
from benchline_runtime import ANY, Event, Failure, Runtime, explain
from benchline_values import read_value, type_name, write_value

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
        self.latest_inputs: list[list[Any]] = []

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
            "relocate": self.relocate,
            "poison": self.runtime.poison,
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
                for array in self.runtime.for_checking(self.variable(name)):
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
        self.latest_inputs = inputs
        if not self.may_profile:
            self.runtime.clock.start_tracing()
        values, timing = self.runtime.timed_call(entry, arguments)
        self.variables.update(zip(results, values, strict=True))
        if self.may_profile and not self.paused:
            try:
                self.events += self.runtime.profile(entry, arguments)
            except Failure as reason:
                self.warnings.add(str(reason))
        return timing.reply()

    def relocate(self) -> None:
        """Where the arrays lie on a device can change a kernel's time by several percent."""
        inputs = self.latest_inputs
        if inputs and isinstance(built := inputs[0][0], Built):
            built.arguments = self.runtime.relocated(built.arguments)
        elif inputs:
            moved = self.runtime.relocated([arrays[0] for arrays in inputs])
            for arrays, argument in zip(inputs, moved, strict=True):
                arrays[0] = argument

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
        mark_for_profiler(not paused)

    def report(self) -> list[str]:
        events, self.events = self.events, []
        warnings = {"warnings": sorted(self.warnings)} if self.warnings else {}
        modules = benchline_imports.own_modules()
        known: dict[str, Any] = {**warnings, **self.runtime.report, **self.runtime.facts}
        known["notes"] = [*known.get("notes", []), *self.runtime.clock.notes()]
        known["trace"] = self.runtime.clock.latest_launches()
        known["commands"] = ["relocate", "poison"] if self.runtime.device_name() else []
        return [json.dumps({"events": events, "modules": modules, **known})]

    def clear(self) -> None:
        self.variables.clear()
        self.latest_inputs = []
        self.runtime.report = {"memory": {}}
        self.runtime.facts.clear()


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
