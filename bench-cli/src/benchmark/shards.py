"""What 100 shards and 10,000 commits cost, for docs/clusters.md."""

import json
import zlib
from pathlib import Path

from harness import BENCHLINE, header, row, run, seconds, suite
from stores import MadeUpHistory, repository

SHARDS = 100
COMMITS = 10_000
PROGRAM = """// ==
// input {{ 1 }} input {{ 2 }} input {{ 3 }} input {{ 4 }}
#pragma benchline entry main = times(n: i32) -> i32
int times(int n) {{ return {} * n; }}
"""


def split(whole: Path, folder: Path) -> None:
    """Deals a run's measurements out to the files of its shards."""
    content = json.loads(whole.read_text(encoding="utf-8"))
    folder.mkdir()
    for index in range(SHARDS):
        shard = content | {
            "id": f"shard-{index}",
            "settings": {"shard": f"{index + 1}/{SHARDS}", "split": "made-up"},
            "measurements": content["measurements"][index::SHARDS],
        }
        (folder / f"{index}.json").write_text(json.dumps(shard), encoding="utf-8")


def joining(series: int) -> None:
    with suite({}) as folder:
        history = MadeUpHistory(repository(folder, 50), series)
        history.write(0, folder / "whole.json")
        split(folder / "whole.json", folder / "shards")
        spent = seconds(folder, BENCHLINE, "record", "shards")
        (stored,) = (folder / ".benchline/runs").iterdir()
        content = stored.read_bytes()
        sizes = (
            f"{len(content) / 1e6:.2f} MB, {len(zlib.compress(content)) / 1e6:.2f} MB compressed"
        )
        row([f"`record` of {SHARDS} shards, {series:,} series", f"{spent:.1f} s; {sizes}"])


def planning() -> None:
    with suite({f"p{i}.c": PROGRAM.format(i) for i in range(500)}) as folder:
        spent = seconds(folder, BENCHLINE, "run", ".", "--shard=9999/9999", "--no-record")
        row(["a shard with nothing to do, of 2,000 datasets", f"{spent:.1f} s"])


def many_commits() -> None:
    with suite({}) as folder:
        history = MadeUpHistory(repository(folder, COMMITS + 1), 4)
        history.fill(folder / ".benchline", COMMITS)
        history.write(COMMITS, folder / "new.json")
        for state in ("no database", "a database"):
            spent = seconds(folder, BENCHLINE, "compare", "new.json")
            row([f"`compare NEW`, {COMMITS:,} runs of 4 series, {state}", f"{spent:.1f} s"])


if __name__ == "__main__":
    run(Path.cwd(), BENCHLINE, "--version")
    header("Work", "Cost")
    planning()
    joining(2_000)
    joining(20_000)
    many_commits()
