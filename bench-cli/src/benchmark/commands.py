#!/usr/bin/env python3
"""Scores `benchline ab` on commands: a clean working tree against HEAD, and 5% more work."""

import argparse
import contextlib
import json
import statistics
from collections import Counter
from collections.abc import Iterable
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
run = '{}"$BENCHLINE_BUILD/opens" "$PWD"/*.txt{}'
"""
NANOS_OF_WORK = 15e6
COMMANDS_IN_A_JOB = 5


def write_program(folder: Path, opens: int) -> None:
    Path(folder, "opens.c").write_text(OPENS_FILES.replace("WORK", str(opens)), encoding="utf-8")


def job(opens: int, percent: int, is_script: bool = False) -> list[dict[str, Any]]:
    around = ("", "; true") if is_script else ("exec ", "")
    files = {f"{i}.txt": "" for i in range(20)}
    files["benchline.toml"] = "".join(COMMAND.format(i, *around) for i in range(COMMANDS_IN_A_JOB))
    with suite(files) as folder:
        write_program(folder, opens)
        run(folder, "git", "init", "--quiet")
        run(folder, "git", "add", ".")
        run(folder, "git", "-c", "user.name=b", "-c", "user.email=b@invalid", "commit", "-mbase")
        write_program(folder, opens * (100 + percent) // 100)
        result = json.loads(run(folder, BENCHLINE, "ab", "--measure-identical", "--format=json"))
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
    parser.add_argument("--quiet", action="store_true", help="with no competing load")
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
    machine = "quiet" if arguments.quiet else "under load"
    with contextlib.nullcontext() if arguments.quiet else competing_load():
        report(machine, "+5%", (job(opens, 5) for _ in slower))
        report(machine, "+5%, in a script", (job(opens, 5, is_script=True) for _ in slower))
        report(machine, "+100%", [job(opens, 100)])
        report(machine, "equal", (job(opens, 0) for _ in equal))


if __name__ == "__main__":
    main()
