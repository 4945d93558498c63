#!/usr/bin/env python3
"""Measures `profile` on generated Kineto traces, beside TraceDiff of Holistic Trace Analysis."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from harness import BENCHLINE, header, row, run

STEPS = 10
KERNELS = 300
SLOWED = 17
BYTES_PER_LAUNCH = 1450
SIDES = ("base", "new")

PEER = """
import sys
from hta.trace_diff import LabeledTrace, TraceDiff
base, new = (LabeledTrace(side, trace_dir=side) for side in ("base", "new"))
steps = base.iterations()
table = TraceDiff.compare_traces(base, new, 0, 0, steps, steps)
print(table["diff_duration"].idxmax())
"""


class Cost(NamedTuple):
    output: str
    cpu_seconds: float
    seconds: float
    peak_megabytes: float


def kernel_name(number: int) -> str:
    functor = f"at::native::Functor{number}<float>"
    array = "at::detail::Array<char*, 3>"
    return f"void at::native::elementwise_kernel<4, {functor}, {array}>(int, {functor}, {array})"


def span(category: str, name: str, where: str, start: float, micros: float, arguments: str) -> str:
    return f"""  {{
    "ph": "X", "cat": "{category}", "name": "{name}", {where},
    "ts": {start:.3f}, "dur": {micros:.3f},
    "args": {{
      {arguments}
    }}
  }},
"""


def events(launches: int, slowdown: float) -> Iterator[str]:
    """Two nested operators, a runtime call, its kernel and their flow, as PyTorch writes them."""
    host, device = '"pid": 4242, "tid": 4242', '"pid": 0, "tid": 7'
    chance = random.Random(1)
    per_step = launches // STEPS
    for i in range(per_step * STEPS):
        start, number = 1e12 + i * 100, chance.randrange(KERNELS)
        ids = f'"External id": {i + 1}'
        if i % per_step == 0:
            name = f"ProfilerStep#{i // per_step + 1}"
            yield span("user_annotation", name, host, start - 1, per_step * 100, ids)
        dims = f"[[{64 << i % 4}, 1024], [1024, {number + 1}], []]"
        inputs = f'{ids}, "Input type": ["float", "float", "Scalar"], "Input Dims": {dims}'
        yield span("cpu_op", f"aten::op{number % 80}", host, start, 60 + chance.random(), inputs)
        yield span("cpu_op", f"aten::inner{number % 40}", host, start + 5, 40, inputs)
        launch = f'{ids}, "correlation": {i + 1}'
        yield span("cuda_runtime", "cudaLaunchKernel", host, start + 10, 8, launch)
        micros = chance.uniform(20, 40) * (slowdown if number == SLOWED else 1)
        grid = f'{launch}, "device": 0, "context": 1, "stream": 7, "registers per thread": 32, '
        grid += '"shared memory": 0, "grid": [512, 1, 1], "block": [128, 1, 1]'
        yield span("kernel", kernel_name(number), device, start + 30, micros, grid)
        for phase, where in (("s", host), ("f", device)):
            yield f'  {{"ph": "{phase}", "id": {i + 1}, {where}, "ts": {start + 10:.3f}, '
            yield '"cat": "ac2g", "name": "ac2g"},\n'


def generate(folder: Path, megabytes: int) -> Path:
    pair = folder / str(megabytes)
    for side, slowdown in zip(SIDES, (1, 2), strict=True):
        trace = pair / side / "trace.json"
        if not trace.exists():
            trace.parent.mkdir(parents=True)
            with trace.open("w", encoding="utf-8") as out:
                out.write(
                    '{"schemaVersion": 1, "distributedInfo": {"rank": 0},\n"traceEvents": [\n'
                )
                out.writelines(events(megabytes * 1_000_000 // BYTES_PER_LAUNCH, slowdown))
                out.write('{"ph": "i", "name": "end", "pid": 0, "tid": 0, "ts": 2e12}\n]}\n')
    return pair


def cost(folder: Path, *command: str, heap: str = "") -> Cost:
    """The process's own figures, with those of the children that it waited for."""
    environment = {**os.environ, "BENCHLINE_JAVA_OPTIONS": f"-Xmx{heap}"}
    began = time.monotonic()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{command[0]} failed")
        output.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(output.read(), cpu, time.monotonic() - began, usage.ru_maxrss / 1024)


def ours(pair: Path, heap: str) -> Cost:
    spent = cost(pair, BENCHLINE, "profile", *SIDES, "--format=json", heap=heap)
    report = json.loads(spent.output)
    if report["rows"][0]["key"] != kernel_name(SLOWED) or len(report["views"]) != 2:
        sys.exit("Benchline missed the slowed kernel, or a view")
    return spent


def show(tool: str, pair: Path, spent: Cost) -> None:
    size = (pair / "base/trace.json").stat().st_size / 1e6
    times = (f"{spent.cpu_seconds:.1f} s", f"{spent.seconds:.1f} s")
    row([tool, f"{size:.0f} MB", *times, f"{spent.peak_megabytes:.0f} MB"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="a Python that has HolisticTraceAnalysis")
    parser.add_argument("--tenfold", action="store_true", help="also read 4 GB of traces")
    parser.add_argument("--keep", type=Path, help="keep the traces in this folder, and reuse them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        pair = generate(folder, 200)
        run(pair, BENCHLINE, "--version")
        header("Tool", "Each trace", "CPU time", "Wall time", "Peak resident memory")
        show("Benchline, 512 MB heap", pair, ours(pair, "512m"))
        if options.peer:
            spent = cost(pair, options.peer, "-c", PEER)
            if kernel_name(SLOWED) not in spent.output:
                sys.exit("the peer missed the slowed kernel")
            show("TraceDiff", pair, spent)
        if options.tenfold:
            large = generate(folder, 2000)
            show("Benchline, 2 GB heap", large, ours(large, "2g"))


if __name__ == "__main__":
    main()
