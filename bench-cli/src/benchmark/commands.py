#!/usr/bin/env python3
"""Scores `benchline ab` on commands: a clean working tree against HEAD, and 5% more work."""

import argparse
import contextlib
import json
import statistics
from collections import Counter
from pathlib import Path

from harness import BENCHLINE, competing_load, header, row, run, seconds, suite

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
SECONDS_OF_WORK = 0.015
COMMANDS_IN_A_JOB = 5


def write_program(folder: Path, opens: int) -> None:
    Path(folder, "opens.c").write_text(OPENS_FILES.replace("WORK", str(opens)), encoding="utf-8")


def calibrated_opens() -> int:
    trial = 200_000
    with suite({"0.txt": ""}) as folder:
        write_program(folder, trial)
        run(folder, "gcc", "-O2", "opens.c")
        taken = min(seconds(folder, "./a.out", str(folder / "0.txt")) for _ in range(5))
    return round(trial * SECONDS_OF_WORK / taken)


def compare(opens: int, percent: int, trials: int) -> list[object]:
    files = {f"{i}.txt": "" for i in range(20)}
    files["benchline.toml"] = "".join(COMMAND.format(i) for i in range(COMMANDS_IN_A_JOB))
    rows = []
    with suite(files) as folder:
        write_program(folder, opens)
        run(folder, "git", "init", "--quiet")
        run(folder, "git", "add", ".")
        run(folder, "git", "-c", "user.name=b", "-c", "user.email=b@invalid", "commit", "-mbase")
        write_program(folder, opens * (100 + percent) // 100)
        for _ in range(trials // COMMANDS_IN_A_JOB):
            result = json.loads(run(folder, BENCHLINE, "ab", "--format=json"))
            rows += [one for one in result["comparisons"] if one["metric"] == "time"]
    verdicts = Counter(one["verdict"] for one in rows)
    return [
        f"{statistics.median(one['base'] for one in rows) / 1e6:.1f} ms",
        *(verdicts[name] for name in ("regressed", "improved", "unchanged", "inconclusive")),
        f"{statistics.median(one['spentNanos'] for one in rows) / 1e9:.1f} s",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--equal", type=int, default=200, help="comparisons of equal work")
    parser.add_argument("--slower", type=int, default=20, help="comparisons of 5%% more work")
    arguments = parser.parse_args()
    opens = calibrated_opens()
    header(
        *("Machine", "Work", "Command", "Regressed", "Improved", "Unchanged", "Inconclusive"),
        "Median time a verdict",
    )
    for name, load in (("quiet", contextlib.nullcontext), ("under load", competing_load)):
        for percent, trials in ((5, arguments.slower), (0, arguments.equal)):
            if trials:
                with load():
                    row([name, f"+{percent}%", *compare(opens, percent, trials)])


if __name__ == "__main__":
    main()
