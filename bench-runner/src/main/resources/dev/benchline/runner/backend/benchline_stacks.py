"""Samples the Python stacks below the loop of pytest-benchmark."""

from __future__ import annotations

import signal
from collections import Counter
from types import CodeType, FrameType
from typing import Any

from benchline_fixture import Calls, now

INTERVAL_SECONDS = 0.0005


# Each frame's function, file and line, the outermost first.
Stack = tuple[tuple[str, str, int], ...]


def stack_below(loop: CodeType, frame: FrameType | None) -> Stack:
    """Empty unless the loop has called the frame."""
    stack = []
    while frame and frame.f_code is not loop:
        code = frame.f_code
        name = getattr(code, "co_qualname", code.co_name)
        stack.append((name, code.co_filename, frame.f_lineno or code.co_firstlineno))
        if code.co_filename == __file__:
            # A signal may arrive while the last one is being handled.
            stack.clear()
        frame = frame.f_back
    return tuple(reversed(stack)) if frame else ()


def frames_of(stack: Stack) -> list[dict[str, Any]]:
    return [{"function": name, "file": file, "line": line} for name, file, line in stack]


class StackSampler:
    """Signals wait for native code, so each stack is weighted by the time since the last one."""

    def __init__(self, seconds: float) -> None:
        self.wanted = seconds
        self.deadline: float | None = None
        self.stacks: Counter[Stack] = Counter()
        self.latest = now()

    def wants_more(self) -> bool:
        return self.deadline is None or (
            sum(self.stacks.values()) / 1e6 < self.wanted and now() < self.deadline
        )

    def sample(self, calls: Calls) -> None:
        self.deadline = self.deadline or now() + 10 * self.wanted
        loop = calls.runner.__code__
        signal.signal(signal.SIGALRM, lambda _, frame: self.record(frame, loop))
        self.latest = now()
        signal.setitimer(signal.ITIMER_REAL, INTERVAL_SECONDS, INTERVAL_SECONDS)
        try:
            while calls.loops_left and (not calls.made or self.wants_more()):
                calls.loop()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def record(self, frame: FrameType | None, loop: CodeType) -> None:
        if stack := stack_below(loop, frame):
            self.stacks[stack] += round((now() - self.latest) * 1e6)
        self.latest = now()

    def answer(self) -> dict[str, Any]:
        return {
            "stacks": [
                {
                    "frames": frames_of(stack),
                    "samples": micros / 1e6 / INTERVAL_SECONDS,
                }
                for stack, micros in self.stacks.items()
            ]
        }
