"""A plug-in of pytest that measures one benchmark at a time, when Benchline asks for it.

It reads "list", "measure NAME ITERATIONS PROCESSOR" or "profile NAME NANOSECONDS" on each line, and
answers in JSON. The name is in hexadecimal, 0 iterations asks for a number to be found, and
processor -1 is any. The fixture is pytest-benchmark's own, with a short loop in place of its
calibration and statistics.
"""

from __future__ import annotations

import gc
import json
import os
import resource
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import repeat
from types import FrameType
from typing import Any

import pytest
import pytest_benchmark.utils
from _pytest.runner import runtestprotocol

# The tag of pytest-benchmark comes from "git describe --dirty", which reads every changed file.
pytest_benchmark.utils.get_tag = lambda *_: "benchline"

LOOP_NANOS = 150_000
FIRST_LOOPS = 10
LATER_LOOPS = 2
SAMPLE_NANOS = 15_000_000
LONG_CALL_NANOS = 250_000_000
SAMPLING_SECONDS = 0.0005

# Whatever the tests print or read must stay out of the conversation.
REQUESTS = os.fdopen(os.dup(0))
ANSWERS = os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)

collection_errors: dict[str, str] = {}
warm: set[str] = set()


def other_cpu_seconds() -> float:
    """Of other threads, and of child processes."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() - time.thread_time() + children.ru_utime + children.ru_stime


class Sample:
    def __init__(self, iterations: int, processor: int, collects: bool, loops: int) -> None:
        self.loops = loops
        self.iterations = iterations
        self.processor = processor
        self.collects = collects
        self.nanos: list[float] = []
        self.parallel = False

    @contextmanager
    def measuring(self) -> Iterator[None]:
        allowed = os.sched_getaffinity(0)
        if self.processor >= 0:
            os.sched_setaffinity(0, {self.processor})
        collected = gc.isenabled()
        if not self.collects:
            gc.disable()
        start, others, own = (
            time.perf_counter(),
            other_cpu_seconds(),
            time.thread_time(),
        )
        try:
            yield
        finally:
            spent = time.perf_counter() - start
            waited = time.thread_time() - own < 0.1 * spent
            self.parallel = waited or other_cpu_seconds() - others > 0.05 * spent
            os.sched_setaffinity(0, allowed)
            if collected:
                gc.enable()

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        def loop(count: int) -> int:
            start = time.perf_counter_ns()
            for _ in repeat(None, count):
                function(*args, **kwargs)
            return time.perf_counter_ns() - start

        with self.measuring():
            start = time.perf_counter_ns()
            result = function(*args, **kwargs)
            first = time.perf_counter_ns() - start
            if first > LONG_CALL_NANOS:
                self.iterations, self.nanos = 1, [first]
                return result
            if self.iterations == 0:
                self.iterations = 1
                while loop(self.iterations) < LOOP_NANOS:
                    self.iterations *= 2
            while self.wants_more(self.iterations, self.loops):
                self.nanos.append(loop(self.iterations) / self.iterations)
        return result

    def pedantic(
        self,
        target: Callable[..., Any],
        args: Any = (),
        kwargs: Any = None,
        setup: Callable[[], Any] | None = None,
        teardown: Callable[..., Any] | None = None,
        rounds: int = 1,
        warmup_rounds: int = 0,
        iterations: int = 1,
    ) -> Any:
        """The author has said how often it may be called, so it is never called more often."""
        result = None
        with self.measuring():
            for number in range(-min(warmup_rounds, 1), rounds):
                given, named = (setup() if setup else None) or (args, kwargs or {})
                start = time.perf_counter_ns()
                for _ in repeat(None, iterations):
                    result = target(*given, **named)
                if number >= 0:
                    self.nanos.append((time.perf_counter_ns() - start) / iterations)
                if teardown:
                    teardown(*given, **named)
                if not self.wants_more(iterations, rounds):
                    break
        self.iterations = iterations
        return result

    def wants_more(self, iterations: int, most_loops: int) -> bool:
        return len(self.nanos) < most_loops and sum(self.nanos) * iterations < SAMPLE_NANOS


def measure(item: pytest.Item, iterations: int, processor: int) -> dict[str, Any]:
    from pytest_benchmark.fixture import BenchmarkFixture

    marker = item.get_closest_marker("benchmark")
    collects = not (marker and marker.kwargs.get("disable_gc"))
    loops = LATER_LOOPS if item.nodeid in warm else FIRST_LOOPS
    sample = Sample(iterations, processor, collects, loops)
    for name, timer in (("__call__", sample.call), ("pedantic", sample.pedantic)):
        setattr(BenchmarkFixture, name, staticmethod(timer))
    # With its parent as the next item, only the fixtures of the test itself are torn down.
    for report in runtestprotocol(item, log=False, nextitem=item.parent):  # type: ignore[arg-type]
        if report.failed:
            return {"failed": report.longreprtext}
        if report.skipped:
            reason = (
                report.longrepr[2] if isinstance(report.longrepr, tuple) else "it is marked xfail"
            )
            return {"skipped": reason, "iterations": 1}
    warm.add(item.nodeid)
    if not sample.nanos:
        return {"skipped": "it does not call its benchmark fixture", "iterations": 1}
    return {
        "nanos": sample.nanos,
        "iterations": sample.iterations,
        "parallel": sample.parallel,
    }


def profile(item: pytest.Item, nanos: int) -> dict[str, Any]:
    """Signals wait for native code, so each stack is weighted by the time since the last one."""
    stacks: Counter[tuple[tuple[str, str, int], ...]] = Counter()
    latest = time.perf_counter()

    def record_stack(_: int, frame: FrameType | None) -> None:
        nonlocal latest
        stack = []
        while frame and frame.f_code.co_filename != __file__:
            code = frame.f_code
            name = getattr(code, "co_qualname", code.co_name)
            stack.append((name, code.co_filename, frame.f_lineno or code.co_firstlineno))
            frame = frame.f_back
        if stack and frame and frame.f_code.co_name in ("loop", "call", "pedantic"):
            stacks[tuple(reversed(stack))] += round((time.perf_counter() - latest) * 1e6)
        latest = time.perf_counter()

    measure(item, 0, -1)
    signal.signal(signal.SIGALRM, record_stack)
    latest, end = time.perf_counter(), time.perf_counter_ns() + 10 * nanos
    signal.setitimer(signal.ITIMER_REAL, SAMPLING_SECONDS, SAMPLING_SECONDS)
    while sum(stacks.values()) * 1000 < nanos and time.perf_counter_ns() < end:
        warm.discard(item.nodeid)
        measure(item, 0, -1)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return {
        "stacks": [
            {
                "frames": [
                    {"function": name, "file": file, "line": line} for name, file, line in stack
                ],
                "samples": micros / 1e6 / SAMPLING_SECONDS,
            }
            for stack, micros in stacks.items()
        ]
    }


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        collection_errors[report.nodeid] = report.longreprtext


def pytest_exception_interact(call: pytest.CallInfo[Any]) -> None:
    """As an error of one file, an exit would make that file's tests seem to have been removed."""
    if (
        call.when == "collect"
        and call.excinfo
        and call.excinfo.errisinstance(pytest.exit.Exception)
    ):
        raise call.excinfo.value


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool:
    items = {
        item.nodeid: item
        for item in session.items
        if "benchmark" in getattr(item, "fixturenames", ())
    }
    print("%%% OK", file=ANSWERS, flush=True)
    for line in REQUESTS:
        command, *words = line.split()
        answer: dict[str, Any] = {"names": [*items, *collection_errors]}
        if command != "list":
            name = bytes.fromhex(words[0]).decode()
            if name in items:
                session._setupstate.teardown_exact(items[name].parent)  # type: ignore[arg-type]
                numbers = map(int, words[1:])
                answer = (measure if command == "measure" else profile)(items[name], *numbers)
            else:
                answer = {"failed": collection_errors.get(name, "a later process lacks this test")}
        print(json.dumps(answer), "%%% OK", sep="\n", file=ANSWERS, flush=True)
    session._setupstate.teardown_exact(None)
    # Reports and the interpreter's own clean-up would only delay the next pair.
    os._exit(0)
