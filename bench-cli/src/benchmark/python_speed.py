"""Times verdicts on JAX and PyTorch, and counts false alarms among equal comparisons.

Usage: python_speed.py jax|torch EQUAL_COMPARISONS
BENCHLINE_PYTHON names the interpreter that has the framework.
"""

import json
import os
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from harness import (
    BENCHLINE,
    JSON_OF_UNEQUAL_WORK,
    commit,
    header,
    row,
    run,
    seconds,
    suite,
)

PROGRAMS = {
    "jax": """import jax, jax.numpy as jnp
ROUNDS = 20
def main(x):
    return jax.lax.fori_loop(0, ROUNDS, lambda _, y: jnp.sin(y) + x, x)
""",
    "torch": """import torch
ROUNDS = 20
def main(x):
    y = x
    for _ in range(ROUNDS):
        y = torch.sin(y) + x
    return y
""",
}
IMPORTS = {"jax": "import jax; jax.devices()", "torch": "import torch"}


def judge(folder: Path, *words: str) -> tuple[list[dict[str, Any]], float]:
    start = time.monotonic()
    output = run(folder, BENCHLINE, "ab", "k.py", *JSON_OF_UNEQUAL_WORK, *words)
    rows = [one for one in json.loads(output)["comparisons"] if one["metric"] == "time"]
    return rows, time.monotonic() - start


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in PROGRAMS:
        sys.exit(__doc__)
    name, count = sys.argv[1], int(sys.argv[2])
    python = os.environ.get("BENCHLINE_PYTHON", "python3")
    source = "# ==\n# random input { [8192]f32 }\n" + PROGRAMS[name]
    with suite({"k.py": source}) as folder:
        commit(folder)
        importing = min(seconds(folder, python, "-c", IMPORTS[name]) for _ in range(3))
        (folder / "k.py").write_text(source.replace("= 20", "= 22"), encoding="utf-8")
        header("The import", "A verdict on 10% more work", "Pairs", "Found")
        for _ in range(3):
            (timing,), took = judge(folder)
            found = f"{timing['verdict']}, {timing['ratio'] - 1:+.1%}"
            row([f"{importing:.1f} s", f"{took:.1f} s", len(timing["pairs"]), found])
    verdicts: Counter[str] = Counter()
    for _ in range(count):
        with suite({"k.py": source}) as folder:
            commit(folder)
            verdicts.update(one["verdict"] for one in judge(folder, "--measure-identical")[0])
    print(f"\nEqual comparisons: {dict(verdicts)}")


if __name__ == "__main__":
    main()
