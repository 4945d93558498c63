"""Runs 1,000 datasets whose servers crash, hang and flood, and watches for leaks."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from harness import BENCHLINE, header, row, suite

DATASETS = 1000
PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#pragma benchline entry main = misbehave(n: i32) -> i32
int misbehave(int n) {
  if (n % 50 == 1 && fork() == 0) pause();
  if (n % 10 == 1) abort();
  if (n % 50 == 2) pause();
  while (n % 50 == 3) puts("a flood of the standard output, with no end to it");
  while (n % 50 == 4) fputs("a flood of the standard error, with no end to it\\n", stderr);
  return n;
}
"""


def use(pid: int) -> tuple[int, int, int]:
    """Resident megabytes, open files and threads."""
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    files, threads = (len(os.listdir(f"/proc/{pid}/{kind}")) for kind in ("fd", "task"))
    return pages * os.sysconf("SC_PAGE_SIZE") >> 20, files, threads


def survivors(folder: Path) -> list[Path]:
    """The processes that run an executable of this suite."""
    links = Path("/proc").glob("[0-9]*/exe")
    return [exe for exe in links if os.access(exe, os.R_OK) and folder in exe.resolve().parents]


def main() -> None:
    block = "".join(f"// input {{ {n} }} output {{ {n} }}\n" for n in range(DATASETS))
    with suite({"soak.c": f"// ==\n{block}{PROGRAM}"}) as folder:
        scratch = folder / "tmp"
        scratch.mkdir()
        options = ["--runs=3", "--min-seconds=0", "--no-convergence-phase", "--timeout=1"]
        process = subprocess.Popen(
            [BENCHLINE, "run", "soak.c", "--output=run.json", *options],
            cwd=folder,
            env={**os.environ, "BENCHLINE_JAVA_OPTIONS": f"-Djava.io.tmpdir={scratch}"},
            stderr=subprocess.DEVNULL,
        )
        readings = []
        while process.poll() is None:
            readings.append(use(process.pid))
            time.sleep(0.2)

        header("Part of the run", "Memory, MB", "Open files", "Threads")
        fifth = len(readings) // 5
        for part in range(5):
            row([part + 1, *map(max, zip(*readings[part * fifth :][: fifth - 5], strict=True))])
        results = json.loads((folder / "run.json").read_text())["measurements"]
        print(Counter(one.get("cause", "ok") for one in results if one["metric"] == "time"))
        left = [*survivors(folder), *scratch.iterdir(), *(folder / ".benchline/work").iterdir()]
        if left:
            sys.exit(f"Left behind: {left}")
        print("No process and no temporary file is left.")


if __name__ == "__main__":
    main()
