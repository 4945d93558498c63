#!/usr/bin/env python3
"""Times `benchline comment` on 3,000 benchmarks that all regressed, and prints a markdown table.

Two results files may be given in place of the generated ones: comment_speed.py BASE NEW.
"""

import statistics
import sys
from pathlib import Path

from harness import BENCHLINE, header, row, run, seconds, suite

COUNT = 3000
ROUNDS = 5
GITHUB_LIMIT = 65536
NAME = "kernels/convolution/nhwc/float16/accumulate_float32/tile_128x128x32/stages_3/split_k_1/case"
CASES = {
    "the comment": [],
    "with its data and both full reports": [
        "--save=r.json",
        "--report=r.md",
        "--report=r.html",
    ],
    "as many rows as fit": [f"--top={COUNT}"],
}


def results(factor: int) -> str:
    rows = (f"{NAME}_{i:04},{(10 + i) * factor},ms\n" for i in range(COUNT))
    return "name,value,unit\n" + "".join(rows)


def main() -> None:
    base, new = [str(Path(name).resolve()) for name in sys.argv[1:]] or [
        "base.csv",
        "new.csv",
    ]
    header("Writing", "Median seconds", "Slowest", "Bytes of comment")
    with suite({"base.csv": results(1), "new.csv": results(2)}) as folder:
        for title, options in CASES.items():
            command = [BENCHLINE, "comment", new, "--base", base, *options]
            comment = run(folder, *command)
            size = len(comment.encode())
            if size > GITHUB_LIMIT or f"of {COUNT})" not in comment or "-->" not in comment:
                sys.exit(f"not a valid comment:\n{comment}")
            times = [seconds(folder, *command) for _ in range(ROUNDS)]
            row([title, f"{statistics.median(times):.2f}", f"{max(times):.2f}", size])


if __name__ == "__main__":
    main()
