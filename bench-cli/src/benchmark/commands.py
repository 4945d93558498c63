#!/usr/bin/env python3
"""Scores `benchline ab` on commands: a clean working tree against HEAD, and 5% more work."""

import argparse
import json
import statistics
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any

from harness import BENCHLINE, competing_load, header, row, run, suite

# It reaches its files by absolute paths, and so feels their length and depth.
OPENS_FILES = """
#include <fcntl.h>
#include <unistd.h>
int main(int count, char **names) {
  for (int i = 0; i < WORK; i++) close(open(names[1 + i % (count - 1)], O_RDONLY));
}
"""
COMMAND = """
[commands.c{}]
build = 'gcc -O2 opens.c -o "$BENCHLINE_BUILD/opens"'
run = 'exec "$BENCHLINE_BUILD/opens" "$PWD"/*.txt'
"""
NANOS_OF_WORK = 15e6
COMMANDS_IN_A_JOB = 5
JOBS_UNDER_LOAD = 8


def write_program(folder: Path, opens: int) -> None:
    Path(folder, "opens.c").write_text(OPENS_FILES.replace("WORK", str(opens)), encoding="utf-8")


def job(opens: int, percent: int) -> list[dict[str, Any]]:
    files = {f"{i}.txt": "" for i in range(20)}
    files["benchline.toml"] = "".join(COMMAND.format(i) for i in range(COMMANDS_IN_A_JOB))
    with suite(files) as folder:
        write_program(folder, opens)
        run(folder, "git", "init", "--quiet")
        run(folder, "git", "add", ".")
        run(folder, "git", "-c", "user.name=b", "-c", "user.email=b@invalid", "commit", "-mbase")
        write_program(folder, opens * (100 + percent) // 100)
        # With a lock of its own, a job does not wait for the others, which are part of its load.
        lock = f"BENCHLINE_LOCK={folder}/.git/machine.lock"
        result = json.loads(
            run(folder, "env", lock, BENCHLINE, "ab", "--measure-identical", "--format=json")
        )
    return [one for one in result["comparisons"] if one["metric"] == "time"]


def report(machine: str, work: str, jobs: Iterable[list[dict[str, Any]]]) -> None:
    rows = list(chain.from_iterable(jobs))
    verdicts = Counter(one["verdict"] for one in rows)
    row(
        [
            machine,
            work,
            f"{statistics.median(one['base'] for one in rows) / 1e6:.0f} ms",
            *(verdicts[name] for name in ("regressed", "improved", "unchanged", "inconclusive")),
            f"{statistics.median(len(one['pairs']) for one in rows):.0f}",
            f"{statistics.median(one['spentNanos'] for one in rows) / 1e9:.1f} s",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--equal", type=int, default=200, help="comparisons of equal work")
    parser.add_argument("--slower", type=int, default=20, help="comparisons of 5%% more work")
    arguments = parser.parse_args()
    equal = range(arguments.equal // COMMANDS_IN_A_JOB)
    slower = range(arguments.slower // COMMANDS_IN_A_JOB)

    trial = 5000
    taken = statistics.median(one["base"] for one in job(trial, 100))
    opens = round(trial * NANOS_OF_WORK / taken)
    header(
        *("Machine", "Work", "Time", "Regressed", "Improved", "Unchanged", "Inconclusive"),
        *("Pairs", "Time a verdict"),
    )
    report("quiet", "+5%", (job(opens, 5) for _ in slower))
    report("quiet", "equal", (job(opens, 0) for _ in equal))
    with competing_load(), ThreadPoolExecutor(JOBS_UNDER_LOAD) as pool:
        report("under load", "equal", pool.map(lambda _: job(opens, 0), equal))


if __name__ == "__main__":
    main()
