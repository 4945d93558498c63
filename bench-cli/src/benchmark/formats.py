#!/usr/bin/env python3
"""Times `benchline show` on each results format at its usual size and at ten times that."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import BENCHLINE, CHECKOUT, header, row, seconds, suite

SAMPLES = CHECKOUT / "bench-core/src/test/fixtures/results/tools"
USUAL = 1000
Files = dict[str, str]


def sample(name: str) -> Any:
    return json.loads((SAMPLES / name).read_text(encoding="utf-8"))


def lines(line: str, start: str = "", end: str = "") -> Callable[[int], Files]:
    return lambda count: {
        "in": start + "".join(line.replace("#", str(i)) for i in range(count)) + end
    }


def listed(name: str, field: str, rename: Callable[[int], Any]) -> Callable[[int], Files]:
    def files(count: int) -> Files:
        whole = sample(name)
        whole[field] = [whole[field][0] | rename(i) for i in range(count)]
        return {"in": json.dumps(whole)}

    return files


def criterion(count: int) -> Files:
    files = {}
    for i in range(count):
        for part in ("benchmark", "estimates", "sample"):
            text = json.dumps(sample(f"criterion/sum/new/{part}.json"))
            files[f"in/k{i}/new/{part}.json"] = text.replace('"sum"', f'"k{i}"')
    return files


def asv(count: int) -> Files:
    result = sample("asv/box/c58606c9-existing-py_python3.11.json")
    result["results"] = {f"time_{i}": result["results"]["b.time_sort"] for i in range(count // 6)}
    about = sample("asv/benchmarks.json")["b.time_sort"]
    return {
        "in/benchmarks.json": json.dumps(dict.fromkeys(result["results"], about) | {"version": 2}),
        "in/box/machine.json": json.dumps(sample("asv/box/machine.json")),
        "in/box/c58606c9-existing.json": json.dumps(result),
    }


FORMATS: dict[str, Callable[[int], Files]] = {
    "hyperfine 2": listed(
        "hyperfine-2.json", "results", lambda i: {"command": f"k{i}", "name": f"k{i}"}
    ),
    "go test -json": lines(
        '{"Action":"output","Package":"p","Output":"BenchmarkK#\\t9\\t5 ns/op\\n"}\n'
    ),
    "libtest": lines("test k# ... bench: 127.55 ns/iter (+/- 44.80)\n"),
    "criterion's text": lines("k#  time:   [1.54 us 1.55 us 1.56 us]\n"),
    "criterion's folder": criterion,
    "Catch2": lines(
        '<TestCase name="t"><BenchmarkResults name="k#" samples="9"><mean value="5"/>'
        '</BenchmarkResults><OverallResult success="true"/></TestCase>\n',
        "<Catch2TestRun>",
        "</Catch2TestRun>",
    ),
    "nvbench": listed("nvbench.json", "benchmarks", lambda i: {"name": f"k{i}"}),
    "asv": asv,
    "pyperf": listed("pyperf.json", "benchmarks", lambda i: {"metadata": {"name": f"k{i}"}}),
    "perf stat": lines(
        " Performance counter stats for 'k#':\n\n 76 page-faults\n\n 0.01 seconds time elapsed\n\n"
    ),
    "Triton": lines("#.000000,10.240000,8.000000\n", "size,Triton (GB/s),Torch (GB/s)\n"),
}


def show(files: Files) -> float:
    with suite({}) as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        return seconds(folder, "env", "BENCHLINE_JAVA_OPTIONS=-Xmx256m", BENCHLINE, "show", "in")


def main() -> None:
    header("Format", f"{USUAL} benchmarks", f"{10 * USUAL}", "Ratio")
    for name, files in FORMATS.items():
        usual, large = show(files(USUAL)), show(files(10 * USUAL))
        row([name, f"{usual:.1f} s", f"{large:.1f} s", f"{large / usual:.1f}"])
    header("150,000 samples", "Time")
    for name, line in (("varied", "k,#,ns\n"), ("equal", "k,5,ns\n")):
        table = lines(line, "name,value,unit\n")(150_000)
        row([name, f"{show(table):.1f} s"])


if __name__ == "__main__":
    main()
