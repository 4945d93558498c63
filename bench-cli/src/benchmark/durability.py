#!/usr/bin/env python3
"""Kills commands at random moments, fills the disk under them, and counts what is lost."""

import argparse
import contextlib
import json
import random
import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import BENCHLINE, header, row, run, seconds, suite

KERNEL = """// ==
{cases}
#pragma benchline entry main = total(n, xs: [n]i32) -> i32
int total(long n, const int *xs) {{
  unsigned sum = 0;
  for (long i = 0; i < n; i++) sum += xs[i];
  return sum;
}}
"""
CASES = "\n".join(f'// "d{i}" random input {{ [{20000 + i}]i32 }} auto output' for i in range(4))
FILES = {"total.c": KERNEL.format(cases=CASES), ".gitignore": "*.json\n*.csv\nsite\nshared\n"}
RUN = ("run", "total.c", "--min-seconds=0.15", "--no-convergence-phase", "--save=saved.json")
AB = ("ab", "total.c", "--base=flags=-O1", "--new=flags=-O0", "--threshold=30%", "--save=ab.json")
COMMANDS = {
    "run": RUN,
    "ab": AB,
    "record": ("record", "new.csv"),
    "sync": ("sync", "--folder", "shared"),
    "site": ("site", "site"),
}
FINISHED = re.compile(r"^\[\d+/\d+\] total\.c (d\d): (?!not measured)", re.MULTILINE)


@contextlib.contextmanager
def project() -> Iterator[Path]:
    with suite(FILES) as folder:
        run(folder, "git", "init", "--quiet", "--initial-branch=main")
        run(folder, "git", "add", ".")
        run(folder, "git", "-c", "user.name=b", "-c", "user.email=b@invalid", "commit", "-mbase")
        yield folder


def records(store: Path) -> dict[str, bytes]:
    files = [*store.glob("runs/[!.]*.json"), *store.glob("comparisons/[!.]*.json")]
    return {str(file.relative_to(store)): file.read_bytes() for file in files}


def timings(record: bytes) -> list[dict[str, Any]]:
    content = json.loads(record)
    rows = content.get("measurements") or content.get("comparisons") or []
    return [one for one in rows if one["metric"] == "time"]


def finished(found: list[bytes]) -> set[str]:
    return {
        one["dataset"]
        for record in found
        for one in timings(record)
        if one.get("status") == "ok" or one.get("confirmed")
    }


def is_json(text: bytes) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def faults(folder: Path, store: Path, before: dict[str, bytes]) -> list[str]:
    """What is wrong with a store and the outputs beside it, after a command was cut off."""
    opened = subprocess.run(
        [BENCHLINE, "history", f"--store={store}"], cwd=folder, capture_output=True, check=False
    )
    after = records(store)
    written = [*after.values(), *records(folder / "shared").values()]
    written += [file.read_bytes() for file in folder.glob("*.json")]
    pages = [page.read_text() for page in folder.glob("site/**/[!.]*.html")]
    checks = {
        "the store does not open": opened.returncode == 0 and b"left out" not in opened.stderr,
        "a record is lost": before.items() <= after.items(),
        "a file is cut": all(map(is_json, written)) and all("</html>" in one for one in pages),
        "a benchmark is blamed": all(
            "message" not in one for text in written if is_json(text) for one in timings(text)
        ),
    }
    return [fault for fault, holds in checks.items() if not holds]


def new_records(store: Path, before: dict[str, bytes]) -> list[bytes]:
    return [text for name, text in records(store).items() if name not in before]


def give_work(folder: Path, number: int) -> None:
    Path(folder, "new.csv").write_text(
        f"benchmark,value,unit\nimported,{number + 1},ms\n", encoding="utf-8"
    )
    shutil.rmtree(folder / "shared", ignore_errors=True)


def kills(count: int, chance: random.Random) -> None:
    header("Killed", "Kills", "With finished steps", "Faults")
    with project() as folder:
        store = folder / ".benchline"
        for name, words in COMMANDS.items():
            give_work(folder, 0)
            run(folder, BENCHLINE, *words)
            give_work(folder, 1)
            usual = seconds(folder, BENCHLINE, *words)
            found: Counter[str] = Counter()
            killed = with_steps = 0
            while killed < count // len(COMMANDS):
                give_work(folder, chance.randrange(10**9))
                before = records(store)
                job = subprocess.Popen(
                    [BENCHLINE, *words],
                    cwd=folder,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    text=True,
                )
                time.sleep(chance.uniform(0, usual))
                job.kill()
                announced = set(FINISHED.findall(job.communicate()[1]))
                if job.returncode >= 0:
                    continue
                killed += 1
                with_steps += bool(announced)
                found.update(faults(folder, store, before))
                if not announced <= finished(new_records(store, before)):
                    found["a finished step is lost"] += 1
            run(folder, BENCHLINE, *words)
            row([f"`{name}`", killed, with_steps, dict(found) or 0])


@contextlib.contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    disk = folder / "disk"
    disk.mkdir()
    run(folder, "mount", "-t", "tmpfs", "-o", "size=32m", "small", str(disk))
    try:
        yield disk
    finally:
        run(folder, "umount", str(disk))


def full_disks(sizes: int) -> None:
    header("Room left", "Exit codes of " + ", ".join(COMMANDS), "Faults")
    for step in range(sizes):
        room = round(4096 * 512 ** (step / (sizes - 1)))
        with project() as folder, small_disk(folder) as disk:
            store = disk / "store"
            options = (f"--store={store}",)
            give_work(folder, 0)
            run(folder, BENCHLINE, "record", "new.csv", *options)
            if step % 2:
                run(folder, BENCHLINE, *RUN, *options)
                run(folder, BENCHLINE, *AB, *options)
            for name in ("shared", "site"):
                Path(disk, name).mkdir()
            Path(folder, "site").symlink_to(disk / "site")
            codes = []
            found: Counter[str] = Counter()
            for name, words in COMMANDS.items():
                give_work(folder, 1)
                before = records(store)
                Path(disk, "filler").write_bytes(bytes(max(0, shutil.disk_usage(disk).free - room)))
                done = subprocess.run(
                    [BENCHLINE, *words, *options],
                    cwd=folder,
                    capture_output=True,
                    text=True,
                    check=False,
                )
                Path(disk, "filler").unlink()
                codes.append(done.returncode)
                found.update(faults(folder, store, before))
                announced = set(FINISHED.findall(done.stderr))
                saved = folder / ("ab.json" if name == "ab" else "saved.json")
                if announced and not announced <= finished([saved.read_bytes()]):
                    found["a finished step is lost"] += 1
                if done.returncode not in (0, 2) or "\tat " in done.stderr:
                    found["a wrong exit code"] += 1
            row([f"{room >> 10} KiB", " ".join(map(str, codes)), dict(found) or 0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--sizes", type=int, default=20, help="needs the right to mount")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.kills:
        kills(arguments.kills, random.Random(arguments.seed))
    if arguments.sizes:
        full_disks(arguments.sizes)


if __name__ == "__main__":
    main()
