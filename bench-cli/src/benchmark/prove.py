"""Plants one slow hunk in real commits of a repository, and scores `ab --prove` on each.

The words after -- go to `ab`. Each commit is also judged as it is, which should give no proof.
"""

import argparse
import json
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import BENCHLINE, header, row, run, suite

LEAST_HUNKS = 10


def large_commits(clone: Path, code: str) -> Iterator[tuple[str, int]]:
    """The newest come first. Each changes the files that match the pattern `code`."""
    for commit in run(clone, "git", "rev-list", "--no-merges", "HEAD", "--", code).split():
        diff = run(clone, "git", "show", "--format=", "--unified=0", commit, "--", code)
        hunks = len(re.findall("^@@", diff, re.MULTILINE))
        if hunks >= LEAST_HUNKS:
            yield commit, hunks


def plant(clone: Path, file: str, after: str, line: str) -> int | None:
    """Gives the number of the new line, unless the file has no line that matches."""
    path = clone / file
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True) if path.exists() else []
    for number, text in enumerate(lines, start=1):
        if re.search(after, text):
            lines.insert(number, line + "\n")
            path.write_text("".join(lines), encoding="utf-8")
            return number + 1
    return None


def judge(clone: Path, words: list[str]) -> dict[str, Any] | None:
    """The worst timing; none if a side does not build."""
    command = [
        BENCHLINE,
        "ab",
        "--base",
        "rev=HEAD^",
        "--prove",
        "--format=json",
        *words,
    ]
    done = subprocess.run(command, cwd=clone, capture_output=True, text=True, check=False)
    rows = json.loads(done.stdout)["comparisons"] if done.returncode == 0 else []
    return next((one for one in rows if one["metric"] == "time" and one["ratio"]), None)


def outcome(timing: dict[str, Any], file: str, line: int) -> str:
    """A hunk of the commit may touch the planted line, and is then one with it."""
    items = (timing.get("proof") or {}).get("items", [])
    own = [
        item
        for item in items
        if item["name"] == file and 0 <= line - item["line"] < item["text"].count("+ ")
    ]
    return "unproved" if not items else "proved" if own == items else "WRONG"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--code", required=True, help="a pathspec of the hunks that count")
    parser.add_argument("--count", type=int, default=7)
    parser.add_argument(
        "--plant",
        nargs=3,
        action="append",
        required=True,
        metavar=("FILE", "AFTER", "LINE"),
    )
    parser.add_argument("words", nargs="+")
    arguments = parser.parse_args()
    header("Commit", "Hunks", "Ratio", "Planted", "Builds", "Seconds", "As it is", "Answer")
    done = 0
    with suite({}) as clone:
        run(clone, "git", "clone", "--quiet", str(arguments.repository.resolve()), ".")
        for commit, hunks in large_commits(clone, arguments.code):
            run(clone, "git", "checkout", "--quiet", "--force", commit)
            file, after, text = arguments.plant[done % len(arguments.plant)]
            line = plant(clone, file, after, text)
            start = time.monotonic()
            if line is None or (slow := judge(clone, arguments.words)) is None:
                continue
            if slow["verdict"] != "regressed":
                continue
            seconds = f"{time.monotonic() - start:.0f}"
            run(clone, "git", "checkout", "--quiet", "--force", commit)
            plain = judge(clone, arguments.words) or {"verdict": "failed"}
            row(
                [
                    *(
                        commit[:8],
                        hunks,
                        f"{slow['ratio']:.2f}",
                        outcome(slow, file, line),
                    ),
                    *(slow.get("proofBuilds"), seconds),
                    plain["proofText"] if plain.get("proof") else plain["verdict"],
                    slow.get("proofText", slow["verdict"]),
                ]
            )
            if (done := done + 1) == arguments.count:
                return


if __name__ == "__main__":
    main()
