"""Runs the public functions of a module that iree-compile made."""

import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import iree._runtime_libs
import iree.runtime as rt
import numpy as np
from benchline_clock import Timing
from benchline_runtime import Event, Failure, Runtime, event, padding_bytes
from benchline_values import DTYPES

# The last of them is kept: the first meets cold caches and fresh pages.
PROFILED_CALLS = 3


def start(device: str, options: list[str]) -> Runtime:
    chosen = [
        option.removeprefix("--device=") for option in options if option.startswith("--device=")
    ]
    return Iree(chosen[-1] if chosen else device)


def prepare_parent(device: str, options: list[str]) -> None:
    """All that can be done before a fork is done by the import."""


def protocol_type(mlir: str) -> str:
    """Turns tensor<?x4xui8> into [][]u8."""
    parts = re.fullmatch(r"(?:tensor<((?:(?:\d+|\?)x)*))?(\w+)>?", mlir)
    if parts is not None:
        element = {"i1": "bool", "index": "i64"}.get(
            parts[2], re.sub("^si", "i", re.sub("^ui", "u", parts[2]))
        )
        if element in DTYPES:
            return "[]" * (parts[1] or "").count("x") + element
    raise Failure(f"a test block cannot give or take the type {mlir}")


def run_tool(name: str, *options: str) -> str:
    """Runs one of the programs that come with the runtime, and gives its output."""
    program = Path(iree._runtime_libs.__path__[0], name)
    if not program.exists():
        raise Failure(f"this IREE has no {name}, so it gives no kernel times; upgrade it")
    done = subprocess.run([program, *options], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Failure(f"IREE gives no kernel times here: {done.stderr.strip()[:300]}")
    return done.stdout


class Iree(Runtime):
    def __init__(self, device: str) -> None:
        super().__init__()
        self.device = device
        self.module_path = ""
        self.driver = device.partition("://")[0]
        try:
            self.config = rt.Config(device=rt.get_device(device))
        except (RuntimeError, ValueError) as error:
            raise Failure(f"IREE has no device {device}; check its driver. {error}") from error
        self.context = rt.SystemContext(config=self.config)
        self.functions: dict[str, Any] = {}
        self.padding: Any = None

    def device_name(self) -> str:
        if self.driver.startswith("local"):
            return ""
        devices = rt.get_driver(self.driver).query_available_devices()
        chosen = self.device.partition("://")[2].partition("?")[0] or "0"
        named = (device for device in devices if chosen in device["path"])
        return str((devices[int(chosen)] if chosen.isdigit() else next(named))["name"])

    def load(self, path: str) -> None:
        self.module_path = path
        module = rt.VmModule.copy_buffer(self.context.instance, Path(path).read_bytes())
        self.context.add_vm_module(module)
        public = [name for name in module.function_names if not name.startswith("__")]
        self.functions = {name: module.lookup_function(name) for name in public}

    def entry_points(self) -> list[str]:
        return list(self.functions)

    def mlir_types(self, entry: str) -> list[list[str]]:
        """Those of the inputs, and those of the results."""
        if entry not in self.functions:
            raise Failure(f"Unknown entry point: {entry}. The module has no such public function")
        halves = self.functions[entry].reflection["iree.abi.declaration"].split(") -> (")
        return [re.findall(r"%\w+: ([^\s,)]+)", half) for half in halves]

    def inputs(self, entry: str) -> list[str]:
        return [protocol_type(mlir) for mlir in self.mlir_types(entry)[0]]

    def outputs(self, entry: str) -> list[str]:
        return [protocol_type(mlir) for mlir in self.mlir_types(entry)[1]]

    def to_device(self, entry: str, arguments: list[Any]) -> list[Any]:
        return [
            rt.asdevicearray(self.config.device, argument)
            if mlir.startswith("tensor")
            else argument
            for mlir, argument in zip(self.mlir_types(entry)[0], arguments, strict=True)
        ]

    def relocated(self, arguments: list[Any]) -> list[Any]:
        self.padding = rt.asdevicearray(self.config.device, np.empty(padding_bytes(), np.uint8))
        return [
            rt.asdevicearray(self.config.device, a.to_host())
            if isinstance(a, rt.DeviceArray)
            else a
            for a in arguments
        ]

    def timed_call(self, entry: str, arguments: list[Any]) -> tuple[list[list[Any]], Timing]:
        result_types = self.mlir_types(entry)[1]
        packed, results = (
            rt.VmVariantList(len(arguments)),
            rt.VmVariantList(len(result_types)),
        )
        for argument in arguments:
            if isinstance(argument, rt.DeviceArray):
                packed.push_ref(argument._buffer_view)
            elif argument.dtype.kind == "f":
                packed.push_float(float(argument))
            else:
                packed.push_int(int(argument))
        invoke, function = self.context.vm_context.invoke, self.functions[entry]
        allocated = self.allocated_bytes()
        _, timing = self.clock.time(lambda: invoke(function, packed, results))
        # The allocator's peak cannot be reset, so this is the inputs and all that one call took.
        held = sum(int(np.prod(a.shape)) * a.dtype.itemsize for a in arguments)
        space = "default space" if self.driver.startswith("local") else "space 'device'"
        self.report = {"memory": {space: held + self.allocated_bytes() - allocated}}
        return [[self.result(results, i, mlir)] for i, mlir in enumerate(result_types)], timing

    def profile(self, entry: str, arguments: list[Any]) -> list[Event]:
        """Python's bindings cannot collect a profile, so IREE's own programs make the call."""
        if self.driver in ("cuda", "hip"):
            raise Failure(f"IREE's driver {self.driver} cannot profile")
        family = "host-execution" if self.driver.startswith("local") else "dispatch-events"
        with tempfile.TemporaryDirectory() as folder:
            capture = f"{folder}/capture.ireeprof"
            run_tool(
                "iree-benchmark-module",
                f"--module={self.module_path}",
                f"--device={self.device}",
                f"--function={entry}",
                *(
                    f"--input={self.as_option(argument, mlir, Path(folder, f'{i}.bin'))}"
                    for i, (mlir, argument) in enumerate(
                        zip(self.mlir_types(entry)[0], arguments, strict=True)
                    )
                ),
                f"--benchmark_min_time={PROFILED_CALLS}x",
                f"--device_profiling_mode={family},executable-metadata",
                f"--device_profiling_output={capture}",
            )
            lines = run_tool(
                "iree-profile",
                "dispatch",
                "--format=jsonl",
                "--dispatch_events",
                capture,
            )
        rows = [row for row in map(json.loads, lines.splitlines()) if "duration_ns" in row]
        rows.sort(key=lambda row: row["submission_id"])
        return [
            event(row["key"], row.get("start_host_time_ns", 0), row["duration_ns"])
            for row in rows[len(rows) - len(rows) // PROFILED_CALLS :]
        ]

    def as_option(self, argument: Any, mlir: str, file: Path) -> str:
        array = self.to_host(argument)
        if not mlir.startswith("tensor"):
            return str(float(array) if array.dtype.kind == "f" else int(array))
        np.ascontiguousarray(array).tofile(file)
        element = re.sub(r"^tensor<((\d+|\?)x)*|>$", "", mlir)
        return "x".join([*map(str, array.shape), element]) + f"=@{file}"

    def allocated_bytes(self) -> int:
        statistics = self.config.device.allocator.statistics
        return int(
            sum(statistics.get(f"{space}_bytes_allocated", 0) for space in ("host", "device"))
        )

    def result(self, results: Any, index: int, mlir: str) -> Any:
        dtype = DTYPES[protocol_type(mlir).replace("[]", "")]
        if not mlir.startswith("tensor"):
            return np.asarray(results.get_variant(index)).astype(dtype)
        view = results.get_as_object(index, rt.HalBufferView)
        return rt.DeviceArray(self.config.device, view, override_dtype=dtype)

    def to_host(self, array: Any) -> Any:
        return array.to_host() if isinstance(array, rt.DeviceArray) else array
