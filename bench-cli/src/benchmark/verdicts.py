#!/usr/bin/env python3
"""Scores `benchline ab` and two rules for sequential runs on planted slowdowns."""

import argparse
import contextlib
import json
import statistics
from dataclasses import dataclass, field
from pathlib import Path

from harness import (
    BENCHLINE,
    JSON_OF_UNEQUAL_WORK,
    competing_load,
    header,
    row,
    run,
    seconds,
    suite,
)

# Each kernel takes the amount of work as its first argument: (that amount, other inputs, code).
KERNELS = {
    "xorshift": (
        50_000,
        "",
        "(n: i64) = loop x = 1u64 for _i < n do let y = x ^ (x << 13) in y ^ (y >> 7)",
    ),
    "polynomial": (
        30_000,
        "",
        "(n: i64) = f64.sum (tabulate n (\\i -> iterate 32 (\\x -> x * 0.99 + 1) (f64.i64 i)))",
    ),
    "stream": (
        1_500_000,
        "[1600000]i32",
        "(n: i64) (xs: []i32) = i32.sum (map (* 3) xs[:n])",
    ),
    "gather": (
        15_000,
        "[1048576]i32",
        "(n: i64) (xs: []i32) = loop at = 0 for i < n do (i64.i32 xs[at] + i) & 1048575",
    ),
}
PERCENTS = (0, 2, 5)
RULES = (
    "`benchline ab`",
    "`futhark bench` twice, `benchcmp`'s rule",
    "the same, means 5% apart",
)


@dataclass
class Score:
    hits: dict[int, list[bool]] = field(default_factory=lambda: {p: [] for p in PERCENTS})
    seconds: list[float] = field(default_factory=list)

    def add(self, percent: int, direction: int, taken: float) -> None:
        """A direction is 1 for slower, -1 for faster, and 0 for no alarm."""
        self.hits[percent].append(direction != 0 if percent == 0 else direction > 0)
        self.seconds.append(taken)

    def cells(self) -> list[str]:
        counts = [f"{sum(hits)} of {len(hits)}" for hits in self.hits.values()]
        return [*counts, f"{statistics.median(self.seconds):.1f} s"]


def programs(percent: int, copies: int) -> dict[str, str]:
    files = {}
    for name, (work, inputs, code) in KERNELS.items():
        cases = "".join(f'-- "{i}" random input {{ {work}i64 {inputs} }}\n' for i in range(copies))
        # Sides with different inputs get no verdict, so the code itself asks for more.
        planted = code.replace(" = ", f" = let n = n * {100 + percent} / 100 in ", 1)
        files[f"{name}.fut"] = f"-- ==\n{cases}entry main {planted}\n"
    return files


def score_ab(percent: int, copies: int, options: list[str], scores: dict[str, Score]) -> None:
    with suite(programs(0, copies)) as base, suite(programs(percent, copies)) as new:
        sides = ("--base", f"dir={base}", "--new", f"dir={new}", "--measure-identical")
        result = json.loads(
            run(base, BENCHLINE, "ab", ".", *sides, *JSON_OF_UNEQUAL_WORK, *options)
        )
    for one in result["comparisons"]:
        if one["metric"] == "time":
            direction = {"regressed": 1, "improved": -1}.get(one["verdict"], 0)
            for key in (RULES[0], f"- {one['benchmark']}"):
                scores.setdefault(key, Score()).add(percent, direction, one["spentNanos"] / 1e9)


def futhark_bench(folder: Path, name: str, options: list[str]) -> tuple[list[int], float]:
    taken = seconds(folder, "futhark", "bench", name, "--skip-compilation", "--json=out", *options)
    return json.loads((folder / "out").read_text())[name]["datasets"]["0"]["runtimes"], taken


def score_peer(copies: int, options: list[str], scores: dict[str, Score]) -> None:
    with contextlib.ExitStack() as stack:
        folders = {
            percent: stack.enter_context(suite(programs(percent, 1))) for percent in PERCENTS
        }
        for folder in folders.values():
            run(folder, "futhark", "bench", ".", "--no-convergence-phase", *options)
        for name in list(programs(0, 1)) * copies:
            base, base_seconds = futhark_bench(folders[0], name, options)
            for percent, folder in folders.items():
                new, new_seconds = futhark_bench(folder, name, options)
                before, after = statistics.mean(base), statistics.mean(new)
                direction = 1 if after > before else -1
                spread = (statistics.stdev(base) + statistics.stdev(new)) / 2
                coloured = abs(after - before) > spread and abs(before / after - 1) > 0.01
                alarms = (coloured, abs(after / before - 1) > 0.05)
                for rule, alarm in zip(RULES[1:], alarms, strict=True):
                    score = scores.setdefault(rule, Score())
                    score.add(percent, direction * alarm, base_seconds + new_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="c")
    parser.add_argument("--quiet", action="store_true", help="run with no competing load")
    parser.add_argument("--equal", type=int, default=50, help="verdicts a kernel on equal work")
    parser.add_argument("--planted", type=int, default=10, help="verdicts a kernel and slowdown")
    parser.add_argument("--peer", type=int, default=3, help="the same for futhark bench")
    arguments = parser.parse_args()
    options = [f"--backend={arguments.backend}"]
    if arguments.backend == "opencl":
        options.append("--pass-option=--default-thread-block-size=1")

    scores: dict[str, Score] = {}
    with contextlib.nullcontext() if arguments.quiet else competing_load():
        for percent in PERCENTS:
            score_ab(
                percent,
                arguments.planted if percent else arguments.equal,
                options,
                scores,
            )
        if arguments.peer:
            score_peer(arguments.peer, options, scores)
    header("Rule", "False alarms", "+2% found", "+5% found", "Median time a verdict")
    for rule, score in scores.items():
        row([rule, *score.cells()])


if __name__ == "__main__":
    main()
