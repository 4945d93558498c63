"""Lets Benchline choose when pytest-benchmark's fixture runs its loops, and how long they are.

The fixture keeps its own loop, timer, setting for garbage collection and statistics.
"""

from __future__ import annotations

import gc
import inspect
import math
import resource
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

LOOP_SECONDS = 150e-6
LONG_LOOP_SECONDS = 0.002
TIMER_TICKS = 100
# A loop that takes this many times as long as a later one was still warming up.
COLD = 1.5
STEADY_LOOPS = 4
STEADY_SECONDS = 0.02
WARM_LOOPS = 4
WARM_CALLS = 8
SLOW_CALL_SECONDS = 0.1
STRETCH = 20
STRETCHES = 6
SPIKES = 0.05
SPARE_ROUNDS_SECONDS = 1.0

# Libraries that freeze the time leave this clock alone.
now = partial(time.clock_gettime, time.CLOCK_MONOTONIC)


def preemptions() -> int:
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nivcsw


class NeverAwaitedError(Exception):
    pass


def checked_for_coroutines(call: Callable[[], Any]) -> Any:
    """Python reports a dropped coroutine through this function, whatever is filtered."""
    dropped: list[Any] = []
    usual = vars(warnings).get("_warn_unawaited_coroutine")
    vars(warnings)["_warn_unawaited_coroutine"] = lambda one: dropped.append(one.__qualname__)
    try:
        result = call()
    finally:
        vars(warnings)["_warn_unawaited_coroutine"] = usual
    if inspect.iscoroutine(result):
        result.close()
    if inspect.iscoroutine(result) or inspect.isasyncgen(result):
        dropped.append(result.__qualname__)
    if dropped:
        raise NeverAwaitedError(
            f"{dropped[0]} is never awaited, so its body would not be timed."
            " Time a function that runs it, such as lambda: loop.run_until_complete(f())"
        )
    return result


class Calls:
    """The calls of benchmark(function), which may be made as often as is needed."""

    # Whether the test has said how many calls make a loop.
    fixed = False

    def __init__(self, fixture: Any, function: Any, args: Any, kwargs: Any) -> None:
        self.fixture = fixture
        self.runner = fixture._make_runner(function, args, kwargs)
        self.loops_left = math.inf
        self.iterations = 1
        self.made = 0
        self.collected = False
        self.result: Any = None
        self.seconds: list[float] = []

    def run(self, iterations: int) -> float:
        """The time that this many calls took together. One call also leaves its result."""
        if iterations > 1:
            return float(self.runner(range(iterations)))
        seconds, self.result = self.runner(None)
        return float(seconds)

    def loop(self) -> float:
        """The seconds of one call."""
        self.loops_left -= 1
        self.made += self.iterations
        self.seconds.append(self.run(self.iterations) / self.iterations)
        return self.seconds[-1]

    def first_call(self) -> None:
        def call() -> Any:
            self.loop()
            return self.result

        checked_for_coroutines(call)

    def calibrate(self) -> int:
        """Finds the length of a loop, and gives the number of calls that were still slow."""
        shortest = TIMER_TICKS * self.fixture._get_precision(self.fixture._timer)
        best, cold_calls, steady_loops, since = math.inf, self.made, 0, now()
        while self.loops_left and (steady_loops < STEADY_LOOPS or now() - since < STEADY_SECONDS):
            before, start = self.made, now()
            seconds = self.loop()
            if seconds * COLD < best:
                best, cold_calls, steady_loops, since = seconds, before, 0, now()
            steady_loops += 1
            spent = now() - start
            if not self.fixed and (
                spent < LOOP_SECONDS or (seconds * self.iterations < shortest and spent < 1)
            ):
                self.iterations *= 2
        if not self.fixed and best * self.iterations < STRETCH * LOOP_SECONDS and self.is_uneven():
            self.iterations *= STRETCH
        return cold_calls

    def is_uneven(self) -> bool:
        """Whether most short loops miss work that is done only now and then."""
        return all(self.share_of_spikes() > SPIKES for _ in range(STRETCHES))

    def share_of_spikes(self) -> float:
        """Noise slows several loops in a row, or takes the processor away. Such work does not."""
        seconds = []
        for _ in range(STRETCH + 2):
            before = preemptions()
            latest = self.loop()
            if preemptions() == before:
                seconds.append(latest)
        spikes = sum(
            max(0, seconds[i] - max(seconds[i - 1], seconds[i + 1]))
            for i in range(1, len(seconds) - 1)
        )
        return spikes / sum(seconds) if spikes else 0

    def warm_up(self, calls: int) -> None:
        while self.made < calls and self.loops_left > 1:
            self.loop()
        # The caches and the interpreter's own specialising take a few more, if they are quick.
        while (
            not self.fixed
            and (len(self.seconds) <= WARM_LOOPS or self.made <= WARM_CALLS)
            and sum(self.seconds[1:]) * self.iterations < STEADY_SECONDS
            and max(self.seconds[-1:], default=0) < SLOW_CALL_SECONDS
        ):
            self.loop()
        if self.is_long() and not self.collected:
            # Otherwise a full collection that start-up has made due would hit the same call in
            # every process. Among many short loops it is lost.
            gc.collect()
            self.collected = True

    def is_long(self) -> bool:
        return bool(self.seconds) and self.seconds[-1] * self.iterations > LONG_LOOP_SECONDS

    def complete(self) -> None:
        """Makes the calls that the rest of the test may count on."""

    def record_stats(self) -> None:
        stats = self.fixture._make_stats(self.iterations)
        for seconds in self.seconds[1:] or self.seconds:
            stats.update(seconds * self.iterations)


class PedanticCalls(Calls):
    """The calls of benchmark.pedantic, which are never more than the test has asked for."""

    fixed = True

    def __init__(
        self,
        fixture: Any,
        target: Any,
        *,
        args: Any,
        kwargs: Any,
        setup: Any,
        rounds: int,
        warmup_rounds: int,
        iterations: int,
        teardown: Any = None,
    ) -> None:
        super().__init__(fixture, target, args, kwargs)
        self.target, self.setup, self.teardown = target, setup, teardown
        self.arguments = (args, kwargs or {})
        self.loops_left = warmup_rounds + rounds
        self.iterations = iterations

    def run(self, iterations: int) -> float:
        args, kwargs = (self.setup() if self.setup else None) or self.arguments
        self.runner = self.fixture._make_runner(self.target, args, kwargs)
        seconds = super().run(iterations)
        if self.teardown:
            self.teardown(*args, **kwargs)
        return seconds

    def first_call(self) -> None:
        super().first_call()
        if self.iterations > 1:
            # A loop keeps no result, so pytest-benchmark too makes one more call.
            self.run(1)

    def complete(self) -> None:
        end = now() + SPARE_ROUNDS_SECONDS
        while (
            self.loops_left and now() + self.loops_left * self.iterations * self.seconds[-1] < end
        ):
            self.loop()


def take_over(drive: Callable[[Calls], None]) -> None:
    """From now on, a test that calls its fixture goes on once `drive` has returned."""
    from pytest_benchmark.fixture import BenchmarkFixture

    def timed(calls: Calls) -> Any:
        drive(calls)
        calls.record_stats()
        return calls.result

    def plain(fixture: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        return timed(Calls(fixture, function, args, kwargs))

    def pedantic(fixture: Any, target: Any, **options: Any) -> Any:
        return timed(PedanticCalls(fixture, target, **options))

    for name, method in (("_raw", plain), ("_raw_pedantic", pedantic)):
        setattr(BenchmarkFixture, name, method)
