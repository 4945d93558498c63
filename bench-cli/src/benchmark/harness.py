"""What the benchmarks of Benchline itself share."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[3]
BENCHLINE = str(CHECKOUT / "benchline")
# A planted slowdown does more work, which changes the result.
JSON_OF_UNEQUAL_WORK = ("--format=json", "--allow-different-results")

# Bursts of arithmetic and of memory traffic, with pauses, as other jobs on a CI machine give.
LOAD = """
import random, sys, time
random.seed(int(sys.argv[1]))
block = bytearray(32 << 20)
while True:
    end = time.monotonic() + random.uniform(0.02, 0.6)
    copying = random.random() < 0.5
    while time.monotonic() < end:
        bytes(block) if copying else sum(range(20000))
    time.sleep(random.uniform(0, 0.3))
"""


def run(folder: Path, *command: str) -> str:
    """Runs a command that must succeed, and gives its output."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def commit(folder: Path) -> None:
    run(folder, "git", "init", "--quiet")
    run(folder, "git", "add", ".")
    run(
        folder,
        "git",
        "-c",
        "user.name=b",
        "-c",
        "user.email=b@invalid",
        "commit",
        "-mbase",
    )


def seconds(folder: Path, *command: str) -> float:
    start = time.monotonic()
    run(folder, *command)
    return time.monotonic() - start


@contextlib.contextmanager
def suite(files: Mapping[str, str]) -> Iterator[Path]:
    """A temporary folder with these files in it, and so with an empty store."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        yield Path(folder)


@contextlib.contextmanager
def competing_load() -> Iterator[None]:
    """One more bursty process than there are cores."""
    count = len(os.sched_getaffinity(0)) + 1
    workers = [subprocess.Popen([sys.executable, "-c", LOAD, str(i)]) for i in range(count)]
    try:
        yield
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()


def row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles: str) -> None:
    print()
    row(titles)
    row(["---"] * len(titles))
