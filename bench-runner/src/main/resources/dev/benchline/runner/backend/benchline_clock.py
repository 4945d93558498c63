"""Times a call by the host's clock and, on an NVIDIA GPU, by the time that the device is busy.

On such a GPU, BENCHLINE_TRACER names the library that was built from benchline_cupti.c.
"""

import ctypes
import json
import os
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass
class Timing:
    """In nanoseconds. A call of which the device has no record has no time there, not one of 0."""

    host: int
    device: int | None

    def reply(self) -> list[str]:
        nanos = self.host if self.device is None else self.device
        beside = [] if self.device is None else ["clock: device-busy", f"host: {self.host}"]
        return [*beside, f"nanoseconds: {nanos}", f"runtime: {nanos // 1000}"]


def find_cupti() -> str:
    """The framework's own comes first, since two of them in one process would conflict."""
    loaded = re.findall(r"/.*/libcupti[^/\n]*$", Path("/proc/self/maps").read_text(), re.MULTILINE)
    installed = (
        str(library)
        for folder in sys.path
        for library in sorted(Path(folder).glob("nvidia/*/lib/libcupti.so*"), reverse=True)
    )
    return (
        loaded[0] if loaded else next(installed, os.environ.get("BENCHLINE_CUPTI", "libcupti.so"))
    )


def mark_for_profiler(begins: bool) -> None:
    if library := os.environ.get("BENCHLINE_TRACER"):
        ctypes.CDLL(library).bl_trace_mark(int(begins))


class Clock:
    def __init__(self) -> None:
        self.tracer: ctypes.CDLL | None = None
        self.has_started = False
        self.why_host = ""

    def start_tracing(self) -> None:
        """The framework must have started its device, and must not use its own profiler later."""
        library = os.environ.get("BENCHLINE_TRACER")
        if self.has_started or library is None:
            return
        self.has_started = True
        if not library:
            self.why_host = "tracing the device needs a C compiler"
            return
        tracer = ctypes.CDLL(library)
        tracer.bl_trace_start.restype = ctypes.c_char_p
        tracer.bl_trace_take.restype = ctypes.c_int64
        tracer.bl_trace_describe.restype = ctypes.c_char_p
        self.why_host = (tracer.bl_trace_start(os.fsencode(find_cupti())) or b"").decode()
        self.tracer = None if self.why_host else tracer

    def take_busy_nanos(self) -> int | None:
        if self.tracer is None:
            return None
        nanos = int(self.tracer.bl_trace_take(None))
        self.why_host = "CUPTI gave no record of the call" if nanos < 0 else ""
        return None if nanos < 0 else nanos

    def time(self, call: Callable[[], Result]) -> tuple[Result, Timing]:
        """The call must wait for the device."""
        self.take_busy_nanos()
        began = time.perf_counter_ns()
        result = call()
        host = time.perf_counter_ns() - began
        return result, Timing(host, self.take_busy_nanos())

    def latest_launches(self) -> Any:
        return {} if self.tracer is None else json.loads(self.tracer.bl_trace_describe())

    def notes(self) -> list[str]:
        return [f"timed by the host, since {self.why_host}"] if self.why_host else []
