#!/usr/bin/env python3
"""Times what `ab` spends on making and removing its sides, and prints a markdown table.

The repository has 50,000 files, and 1 GB of data that git ignores.
"""

import os
import statistics
import subprocess
import time
from pathlib import Path

from harness import BENCHLINE, commit, header, row, run, suite

FILES = 50_000
DATA_FILES = 1000
ROUNDS = 2
BUILD = "true"
# Each run reads 1,000 small files, and notes its start and end in a folder that is really written.
RUN = "date +%s.%N >>{times}; cat data/0.bin src/1?/* >/dev/null; date +%s.%N >>{times}"


def fill(folder: Path) -> None:
    for number in range(FILES):
        file = folder / "src" / str(number // 100) / f"{number}.c"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"int f{number};\n" * 100)
    (folder / "data").mkdir()
    for number in range(DATA_FILES):
        (folder / "data" / f"{number}.bin").write_bytes(os.urandom(1 << 20))
    run(folder, "git", "init", "--quiet")
    run(folder, "git", "config", "gc.auto", "0")
    commit(folder)
    (folder / "src/0/0.c").write_text("int changed;\n")
    os.sync()


def compare(folder: Path, mode: str, times: Path) -> tuple[float, float, float]:
    """The seconds before the first run, of a run, and after the last."""
    times.unlink(missing_ok=True)
    command = [BENCHLINE, "ab", "--build", BUILD, "--run", RUN.format(times=times)]
    started = time.time()
    subprocess.run(
        [*command, "--threshold=50%"],
        cwd=folder,
        env={**os.environ, "BENCHLINE_ISOLATION": mode},
        check=True,
        capture_output=True,
    )
    ended = time.time()
    runs = [float(line) for line in times.read_text().split()]
    reading = statistics.median(
        end - start for start, end in zip(runs[::2], runs[1::2], strict=True)
    )
    return runs[0] - started, reading, ended - runs[-1]


def main() -> None:
    with suite({".gitignore": "data\n", "benchline.toml": ""}) as folder, suite({}) as outside:
        (folder / "benchline.toml").write_text(f"writable = ['{outside}']\n")
        fill(folder)
        header(
            "Sides",
            "Job",
            "Seconds to the first run",
            "A run, in ms",
            "From the last run to the end",
        )
        for mode in ("view", "copy"):
            for job in range(ROUNDS):
                before, reading, after = compare(folder, mode, outside / "runs")
                row([mode, job + 1, f"{before:.1f}", f"{1000 * reading:.1f}", f"{after:.1f}"])
                time.sleep(5)
                os.sync()


if __name__ == "__main__":
    main()
