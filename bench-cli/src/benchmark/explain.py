"""Does the true cause lead the explanation, and do equal pairs get none?

Usage: explain.py causes|equal [PART_OF_TITLE...]
"""

import json
import re
import sys
import time
from typing import Any

from explain_causes import TEN, Cause
from harness import BENCHLINE, JSON_OF_UNEQUAL_WORK, header, row, run, suite


def explain(cause: Cause, source: str, *words: str) -> dict[str, Any]:
    """The timing's row, with `source` on the new side."""
    with suite({}) as folder:
        for side, text in (("base", cause.source), ("new", source)):
            (folder / side).mkdir()
            (folder / side / cause.file).write_text(text, encoding="utf-8")
        output = run(
            folder,
            *(BENCHLINE, "ab", cause.file, "--explain", *JSON_OF_UNEQUAL_WORK),
            *cause.common,
            *("--base", "dir=base", "--new", "dir=new"),
            *words,
        )
    rows: list[dict[str, Any]] = json.loads(output)["comparisons"]
    return next(one for one in rows if one["metric"] == "time")


def planted(causes: list[Cause]) -> None:
    header("Cause", "Leads", "Ratio", "Seconds", "Explanation")
    found = 0
    for cause in causes:
        start = time.monotonic()
        timing = explain(cause, cause.source.replace(*cause.edit), *cause.keys)
        leads = any(
            first["kind"] == cause.kind and re.search(cause.text, first["text"])
            for first in timing["evidence"][:1]
        )
        found += leads
        seconds = f"{time.monotonic() - start:.0f}"
        said = timing["explanation"] or timing["verdict"]
        row([cause.title, "yes" if leads else "NO", f"{timing['ratio']:.2f}", seconds, said])
    print(f"\nThe true cause leads in {found} of {len(causes)}.")


def equal(causes: list[Cause]) -> None:
    """The new side gains a comment, and is measured although its code is the same."""
    header("Program", "Verdict", "Evidence")
    explained = 0
    for cause in causes:
        comment = cause.source.split()[0] + " A remark.\n\n"
        timing = explain(cause, comment + cause.source, "--measure-identical", "--budget=20")
        explained += bool(timing["explanation"])
        row(
            [
                cause.title.split(":")[0] + " " + cause.file,
                timing["verdict"],
                len(timing["evidence"]),
            ]
        )
    print(f"\n{explained} of {len(causes)} equal pairs got an explanation.")


def main() -> None:
    parts = {"causes": planted, "equal": equal}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    wanted = sys.argv[2:] or [""]
    parts[sys.argv[1]]([cause for cause in TEN if any(part in cause.title for part in wanted)])


if __name__ == "__main__":
    main()
