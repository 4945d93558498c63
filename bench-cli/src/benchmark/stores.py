"""Makes large stores for the benchmarks: a git history, with a run file for each commit."""

import json
import math
import random
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import run

SAMPLES = 30
MACHINE = "scale"


def repository(folder: Path, count: int) -> list[str]:
    """Makes the commits of main, and gives them oldest first."""
    run(folder, "git", "init", "--quiet", "--initial-branch=main")
    commit = (
        "commit refs/heads/main\ncommitter Test <test@example.invalid> {} +0000\ndata 6\nchange\n"
    )
    stream = "".join(commit.format(1_700_000_000 + i) for i in range(count))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream.encode(), check=True)
    return run(folder, "git", "rev-list", "--reverse", "main").split()


class MadeUpHistory:
    """Series that share their machine's noise. Every fourth one steps once, by 10%."""

    def __init__(self, commits: list[str], series: int) -> None:
        self.commits = commits
        self.series = series
        chance = random.Random(1)
        self.machine = [chance.gauss(0, 0.03) for _ in commits]
        self.steps = {s: chance.randrange(20, len(commits) - 20) for s in range(0, series, 4)}
        self.endings = [[f"{chance.randrange(1000):03}" for _ in range(SAMPLES)] for _ in range(97)]

    def micros(self, commit: int) -> list[int]:
        """Each series' time at a commit."""
        chance = random.Random(commit)
        return [
            round(
                (1000 + s)
                * math.exp(self.machine[commit] + chance.gauss(0, 0.01))
                * (1.1 if commit >= self.steps.get(s, len(self.commits)) else 1)
            )
            for s in range(self.series)
        ]

    def write(self, commit: int, file: Path) -> None:
        """Writes the run of a commit. Its id is the file's name."""
        rows = ",".join(
            f'{{"benchmark":"suite/program{s // 4}.fut","dataset":"size{s % 4}","backend":"c",'
            f'"variant":"","metric":"time","machine":"{MACHINE}","unit":"ns","status":"ok",'
            f'"samples":[{micros}{f",{micros}".join(self.endings[(s + commit) % 97])}],'
            f'"processStarts":[0]}}'
            for s, micros in enumerate(self.micros(commit))
        )
        started = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=commit)
        header = {
            "benchlineRun": 1,
            "id": file.stem,
            "tool": "benchline",
            "started": started.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "revision": {"id": self.commits[commit], "branch": "main"},
            "machine": {"name": MACHINE, "cores": 2},
            "toolchains": [],
        }
        file.write_text(f'{json.dumps(header)[:-1]},"measurements":[{rows}]}}', encoding="utf-8")

    def fill(self, store: Path, count: int) -> None:
        """Writes the runs of the first commits, and no database."""
        (store / "runs").mkdir(parents=True)
        for commit in range(count):
            self.write(commit, store / "runs" / f"run-{commit:05}.json")
