"""A plug-in of pytest that runs one benchmark at a time, when Benchline asks for it.

With --benchline-list it prints what was collected, and ends. Otherwise it reads a request on each
line, and answers in JSON. A name is in hexadecimal.

start
    Is answered once the tests have been collected.
measure NAME ITERATIONS COLD_CALLS PROCESSOR
    One sample. 0 iterations asks for both numbers to be found, and processor -1 is any. The test
    then waits inside its fixture, so that further samples of it need no further set-up.
finish NAME
    Lets the waiting test end, and tells whether it passed.
profile NAME NANOSECONDS COLD_CALLS
allocations NAME COLD_CALLS
"""

from __future__ import annotations

import json
import math
import operator
import os
import resource
import sys
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any, NamedTuple

import benchline_fixture
import pytest
from benchline_allocations import AllocationCounter
from benchline_collect import Collection, is_benchmark
from benchline_fixture import Calls, now
from benchline_stacks import StackSampler

LOOPS = 2
SCHEDULER = "/proc/thread-self/schedstat"
SAMPLE_SECONDS = 0.001

# Whatever the tests print or read must stay out of the conversation.
REQUESTS = os.fdopen(os.dup(0))
ANSWERS = os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_RDWR), 0)
os.dup2(2, 1)

collection = Collection()
added_options: list[str] = []
reports: list[pytest.TestReport] = []


class Request(NamedTuple):
    command: str
    name: str
    numbers: list[int]


def reply(*answer: dict[str, Any]) -> Request:
    """Gives the next request, which is "quit" once there are no more."""
    ANSWERS.write("".join(json.dumps(one) + "\n" for one in answer) + "%%% OK\n")
    ANSWERS.flush()
    command, *words = REQUESTS.readline().split() or ["quit"]
    return Request(command, bytes.fromhex("".join(words[:1])).decode(), list(map(int, words[1:])))


def other_cpu_seconds() -> float:
    """Of other threads, and of child processes."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() - time.thread_time() + children.ru_utime + children.ru_stime


class Waiting(NamedTuple):
    """How long this thread has waited for a processor, at one moment."""

    wall: float
    running: float
    waiting: float

    @staticmethod
    def now() -> Waiting:
        try:
            with open(SCHEDULER, "rb", buffering=0) as counts:
                waiting = int(counts.read(100).split()[1]) / 1e9
        except OSError:
            waiting = math.nan
        return Waiting(now(), time.thread_time(), waiting)

    def share_since(self, timed: float) -> float | None:
        """None unless the timed part was all of that time, and it cannot have waited for itself."""
        wall, running, waiting = map(operator.sub, Waiting.now(), self)
        if not 0.98 * wall < timed <= wall or math.isnan(waiting):
            return None
        with suppress(OSError), open("/proc/thread-self/children", "rb") as children:
            if len(os.listdir("/proc/self/task")) == 1 and not children.read():
                return float(max(0, min(waiting, wall - running)) / wall)
        return None


def sample(calls: Calls, iterations: int, cold_calls: int, processor: int) -> dict[str, Any]:
    allowed, tracer = os.sched_getaffinity(0), sys.gettrace()
    if processor >= 0:
        os.sched_setaffinity(0, {processor})
    sys.settrace(None)
    try:
        others, own, start = other_cpu_seconds(), time.thread_time(), now()
        if not calls.made:
            calls.first_call()
        if not iterations:
            cold_calls = calls.calibrate()
        elif not calls.fixed:
            calls.iterations = iterations
        calls.warm_up(cold_calls)
        seconds: list[float] = []
        waits: list[float] = []
        end = now() + SAMPLE_SECONDS
        while calls.loops_left and len(seconds) < LOOPS and (not seconds or now() < end):
            # A short loop is seldom interrupted.
            before = Waiting.now() if calls.is_long() else None
            seconds.append(calls.loop())
            share = before.share_since(seconds[-1] * calls.iterations) if before else None
            if share is not None:
                waits.append(seconds[-1] * share * 1e9)
        spent = now() - start
        waited = time.thread_time() - own < 0.1 * spent
        parallel = waited or other_cpu_seconds() - others > 0.05 * spent
        return {
            # A test that has had all its rounds is not run again, since that would find it warm.
            "nanos": [one * 1e9 for one in seconds or calls.seconds[-1:]],
            "iterations": calls.iterations,
            "coldCalls": cold_calls,
            "parallel": parallel,
            "waitNanos": [] if parallel or len(waits) < len(seconds) else waits,
        }
    finally:
        sys.settrace(tracer)
        os.sched_setaffinity(0, allowed)


def run_test(item: pytest.Item, drive: Callable[[Calls], None]) -> dict[str, Any]:
    """Empty if it passed."""
    benchline_fixture.take_over(drive)
    reports.clear()
    # With its parent as the next item, only the fixtures of the test itself are torn down.
    item.session._setupstate.teardown_exact(item.parent)  # type: ignore[arg-type]
    item.ihook.pytest_runtest_protocol(item=item, nextitem=item.parent)
    for report in reports:
        if report.failed:
            return {"failed": report.longreprtext}
        if report.skipped:
            is_skip = isinstance(report.longrepr, tuple)
            return {"skipped": report.longrepr[2] if is_skip else "it is marked xfail"}  # type: ignore[index]
    return {}


def measure(item: pytest.Item, request: Request) -> Request:
    """Answers requests for as long as they are about this test, and gives the first that is not."""

    def take_turns(calls: Calls) -> None:
        nonlocal request
        while request[:2] == ("measure", item.nodeid):
            request = reply(sample(calls, *request.numbers))
        if request.command == "finish":
            calls.complete()

    outcome = run_test(item, take_turns)
    if request[:2] == ("measure", item.nodeid):
        return reply(outcome or {"skipped": "it does not call its benchmark fixture"})
    return reply(outcome) if request.command == "finish" else request


def profile(item: pytest.Item, nanos: int, cold_calls: int) -> dict[str, Any]:
    sampler = StackSampler(nanos / 1e9)

    def drive(calls: Calls) -> None:
        calls.warm_up(cold_calls)
        sampler.sample(calls)

    while not run_test(item, drive) and sampler.deadline and sampler.wants_more():
        pass
    return sampler.answer()


def allocations(item: pytest.Item, cold_calls: int) -> dict[str, Any]:
    counter = AllocationCounter()

    def drive(calls: Calls) -> None:
        calls.warm_up(cold_calls)
        counter.count(calls)

    run_test(item, drive)
    return counter.answer()


def serve(session: pytest.Session) -> None:
    items = {item.nodeid: item for item in filter(is_benchmark, session.items)}
    request = reply()
    # Under --capture=no, a benchmark that prints would flood the error stream.
    os.dup2(0, 1)
    while request.command != "quit":
        if request.command == "start":
            request = reply({})
        elif request.name not in items:
            request = reply({"failed": "a later process lacks this test, so its name must vary"})
        elif request.command == "profile":
            request = reply(profile(items[request.name], *request.numbers))
        elif request.command == "allocations":
            request = reply(allocations(items[request.name], *request.numbers))
        else:
            request = measure(items[request.name], request)
    session._setupstate.teardown_exact(None)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--benchline-list", action="store_true")
    # The name of a saved run comes from "git describe --dirty", which reads every changed file.
    import pytest_benchmark.utils

    pytest_benchmark.utils.get_tag = lambda *_: "benchline"


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, args: list[str]
) -> Generator[None, None, None]:
    """Workers switch pytest-benchmark off, and coverage slows the code down."""
    for plugin, option in (("xdist", "-n0"), ("pytest_cov", "--no-cov")):
        if early_config.pluginmanager.hasplugin(plugin):
            added_options.append(option)
    args.extend(added_options)
    early_config.pluginmanager.register(collection)
    yield


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    reports.append(report)


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool:
    if session.config.getoption("benchline_list"):
        listing = {**collection.listing(session), "options": added_options}
        print(json.dumps(listing), file=ANSWERS, flush=True)
    else:
        serve(session)
    # Reports and the interpreter's own clean-up would only delay the next pair.
    os._exit(0)
