"""Counts what one call below the loop of pytest-benchmark allocates, by the line that does it.

tracemalloc knows only the blocks that are still alive. So its peak is read after every line, and a
line that has raised it counts as one allocation of that many bytes.
"""

from __future__ import annotations

import sys
import tracemalloc
from collections import Counter
from types import CodeType, FrameType
from typing import Any

from benchline_fixture import Calls
from benchline_stacks import Stack, frames_of, stack_below

# Tracing itself allocates a little, such as an object for each frame.
LEAST_BYTES = 1024


class AllocationCounter:
    def __init__(self) -> None:
        self.counts: Counter[Stack] = Counter()
        self.bytes: Counter[Stack] = Counter()

    def count(self, calls: Calls) -> None:
        self.loop: CodeType = calls.runner.__code__
        self.running: FrameType | None = None
        self.line = self.before = 0
        tracer = sys.gettrace()
        tracemalloc.start()
        try:
            # The fixture takes the tracer away around its loop, unless it cannot.
            settrace, sys.settrace = sys.settrace, lambda _: None
            settrace(self.trace)
            calls.run(1)
        finally:
            sys.settrace = settrace
            settrace(tracer)
            tracemalloc.stop()

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        grown = tracemalloc.get_traced_memory()[1] - self.before
        if grown >= LEAST_BYTES and (stack := stack_below(self.loop, self.running)):
            stack = (*stack[:-1], (*stack[-1][:2], self.line))
            self.counts[stack] += 1
            self.bytes[stack] += grown
        self.running = frame.f_back if event == "return" else frame
        self.line = (self.running and self.running.f_lineno) or 0
        self.before = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        return self.trace

    def answer(self) -> dict[str, Any]:
        return {
            "stacks": [
                {"frames": frames_of(stack), "count": count, "bytes": self.bytes[stack]}
                for stack, count in self.counts.items()
            ]
        }
