"""Scores `ab --prove` on real regressions, each a commit against its parent.

CASES is a JSON list, kept outside this project. Each case has "folder" (a clone with a benchmark in
its working tree), "commit", "words" (for `ab`), "guilty" (a pattern that a proved FILE:LINE must
match) and "cause" (a pattern that the explanation's first sentence must match).
"""

import argparse
import json
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from harness import BENCHLINE, header, row


def judge(folder: Path, commit: str, words: list[str]) -> dict[str, Any]:
    """The worst timing."""
    sides = ["--base", f"rev={commit}^", "--new", f"rev={commit}"]
    command = [BENCHLINE, "ab", *sides, "--prove", "--format=json", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    rows = json.loads(done.stdout)["comparisons"] if done.stdout else []
    return next((one for one in rows if one["metric"] == "time"), {"verdict": done.stderr[-200:]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, metavar="CASES")
    cases = parser.parse_args().cases
    header("Case", "Verdict", "Ratio", "Proved", "Trials", "Cause leads", "Seconds", "Statements")
    trials, leads, count = [], 0, 0
    for case in json.loads(cases.read_text(encoding="utf-8")):
        start = time.monotonic()
        timing = judge(cases.parent / case["folder"], case["commit"], case["words"])
        items = (timing.get("proof") or {}).get("items", [])
        proved = any(re.search(case["guilty"], f"{one['name']}:{one['line']}") for one in items)
        led = any(re.search(case["cause"], first) for first in timing.get("lead", [])[:1])
        trials += [timing["proofBuilds"]] if proved else []
        leads += led
        count += 1
        said = (timing.get(key) or "" for key in ("explanation", "proofText", "message"))
        row(
            [
                *(f"{case['folder']} {case['commit']}", timing["verdict"]),
                *(f"{timing.get('ratio') or 0:.2f}", proved, timing.get("proofBuilds"), led),
                *(f"{time.monotonic() - start:.0f}", " ".join(" ".join(said).split())),
            ]
        )
    print(
        f"\n{len(trials)} of {count} are proved (target: 9 in 10), in a median of"
        f" {statistics.median(trials or [0])} trials (6) and at most {max(trials, default=0)} (20)."
        f" The cause leads in {leads} (8 in 10). Read the statements: none may be false."
    )


if __name__ == "__main__":
    main()
