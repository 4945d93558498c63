"""History at scale, and step detection beside asv's and Otava's.

Usage: history.py [COMMITS [SERIES]], in a Python that has asv and apache-otava.
"""

import csv
import gzip
import importlib
import json
import math
import os
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from harness import BENCHLINE, CHECKOUT, header, row, run, seconds, suite
from stores import MadeUpHistory, repository

NOISE = CHECKOUT / "bench-compare/src/test/fixtures/noise"
REPEATS = 3
PEER_SERIES = 8

Detector = Callable[[list[float]], list[int]]
Steps = set[tuple[str, int]]


def asv(values: list[float]) -> list[int]:
    levels = importlib.import_module("asv.step_detect").detect_steps(values)
    return [level[0] for level in levels[1:]]


def otava(values: list[float]) -> list[int]:
    series = importlib.import_module("otava.series")
    metrics = {"time": series.Metric(-1, 1.0)}
    one = series.Series("s", None, list(range(len(values))), metrics, {"time": values}, {})
    return [point.index for point in one.analyze().change_points["time"]]


PEERS: dict[str, Detector] = {"asv": asv, "Otava": otava}


def recording(name: str) -> dict[str, list[list[float]]]:
    """Each benchmark's calls at each commit; of an anchored pair, its one ratio."""
    series = defaultdict(list)
    with gzip.open(NOISE / f"{name}.csv.gz", "rt") as file:
        for line in csv.DictReader(file):
            calls = [float(call) for call in line["runtimes_us"].split()]
            if order := line.get("order"):
                logs = [
                    math.log(calls[i] / calls[i - 1]) * (1 if order[i] == "B" else -1)
                    for i in range(1, len(calls))
                    if order[i] != order[i - 1]
                ]
                calls = [1000 * math.exp(statistics.median(logs))]
            series[line["benchmark"]].append(calls)
    return series


def benchline_steps(series: dict[str, list[list[float]]]) -> Steps:
    lines = [
        f"{name},c{commit},{call:.4f},us\n"
        for name, commits in series.items()
        for commit, calls in enumerate(commits)
        for call in calls
    ]
    with suite({"all.csv": "benchmark,commit,value,unit\n" + "".join(lines)}) as folder:
        run(folder, BENCHLINE, "record", "all.csv")
        found = json.loads(run(folder, BENCHLINE, "changes", "--format=json"))["changes"]
    return {(step["benchmark"], int(step["revision"][1:])) for step in found}


def score(found: Steps, truth: Steps) -> str:
    if not truth:
        return f"{len(found)} false"
    hits = sum(any((name, at + off) in found for off in range(-2, 3)) for name, at in truth)
    return f"F1 {2 * hits / (len(found) + len(truth)):.2f}, precision {hits / len(found):.2f}"


def accuracy() -> None:
    with (NOISE / "history_steps_truth.csv").open() as file:
        planted = {(line["benchmark"], int(line["commit"])) for line in csv.DictReader(file)}
    header("Recording", "Benchline", *PEERS)
    for name in ("history_steps", "history_steps_anchored", "history_aa"):
        series = recording(name)
        truth = {step for step in planted if step[0] in series and name != "history_aa"}
        medians = {b: [statistics.median(calls) for calls in series[b]] for b in series}
        peers = [{(b, at) for b in series for at in find(medians[b])} for find in PEERS.values()]
        row(
            [
                name,
                *(score(found, truth) for found in [benchline_steps(series), *peers]),
            ]
        )


def scale(folder: Path, commits: int, series: int) -> list[str]:
    history = MadeUpHistory(repository(folder, commits + REPEATS), series)
    history.fill(folder / ".benchline", commits)
    files = [folder / f"new-{i}.json" for i in range(REPEATS)]
    for i, file in enumerate(files):
        history.write(commits + i, file)
    times = [
        seconds(folder, BENCHLINE, "compare", files[0].name),
        seconds(folder, BENCHLINE, "query", "SELECT count(*) FROM runs"),
        statistics.median(seconds(folder, BENCHLINE, "record", file.name) for file in files),
        statistics.median(seconds(folder, BENCHLINE, "compare", file.name) for file in files),
        seconds(folder, BENCHLINE, "changes", "--output=changes.json"),
    ]
    found = json.loads((folder / "changes.json").read_text())["changes"]
    by_commit = [history.micros(commit)[:PEER_SERIES] for commit in range(commits)]
    for find in PEERS.values():
        find([1.0, 2.0] * 20)
        start = time.monotonic()
        for values in zip(*by_commit, strict=True):
            find([float(value) for value in values])
        times.append((time.monotonic() - start) * series / PEER_SERIES)
    return [
        *(f"{taken:.1f} s" for taken in times),
        f"{len(found)} of {len(history.steps)}",
    ]


def main() -> None:
    commits = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    series = int(sys.argv[2]) if len(sys.argv) > 2 else 2000
    os.environ["BENCHLINE_JAVA_OPTIONS"] = "-Xmx1g"
    accuracy()
    jobs = (
        "`compare`, no database",
        "Loading it all",
        "`record`",
        "`compare`",
        "`changes`",
    )
    header("Commits", *jobs, *(f"{peer}, extrapolated" for peer in PEERS), "Steps found")
    for count in (commits // 10, commits):
        with suite({}) as folder:
            row([count, *scale(folder, count, series)])


if __name__ == "__main__":
    main()
