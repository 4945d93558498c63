"""Does the true cause lead the explanation?

Usage: explain.py [PART_OF_TITLE...]
"""

import json
import re
import sys
import time
from typing import Any

from explain_causes import CAUSES, Cause
from harness import BENCHLINE, JSON_OF_UNEQUAL_WORK, commit, header, row, run, suite

CHOICE = re.compile("«(.*?)¦(.*?)»")


def explain(cause: Cause) -> tuple[dict[str, Any], float]:
    """The timing's row, and the seconds that the whole command took."""
    with suite({cause.file: CHOICE.sub(r"\1", cause.source)}) as folder:
        if cause.file.endswith(".go"):
            (folder / "go.mod").write_text("module m\ngo 1.19\n", encoding="utf-8")
        commit(folder)
        (folder / cause.file).write_text(CHOICE.sub(r"\2", cause.source), encoding="utf-8")
        start = time.monotonic()
        output = run(folder, BENCHLINE, "ab", *cause.words, "--explain", *JSON_OF_UNEQUAL_WORK)
        seconds = time.monotonic() - start
    timing = next(one for one in json.loads(output)["comparisons"] if one["metric"] == "time")
    return timing, seconds


def outcome(cause: Cause, timing: dict[str, Any]) -> str:
    for first in timing["evidence"][:1]:
        if (first["share"] or 0) >= 0.5:
            return "true" if re.search(cause.lead, first["text"]) else "FALSE"
    return "none"


def main() -> None:
    header("Cause", "The lead is", "Ratio", "Seconds in all", "Explanation")
    outcomes = []
    for cause in CAUSES:
        if any(part in cause.title for part in sys.argv[1:] or [""]):
            timing, seconds = explain(cause)
            outcomes.append(outcome(cause, timing))
            said = timing["explanation"] or timing["verdict"]
            row(
                [
                    cause.title,
                    outcomes[-1],
                    f"{timing['ratio']:.2f}",
                    f"{seconds:.0f}",
                    said,
                ]
            )
    print(f"\nOf {len(outcomes)}: {outcomes.count('true')} true, {outcomes.count('FALSE')} false.")


if __name__ == "__main__":
    main()
