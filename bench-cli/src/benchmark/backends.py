#!/usr/bin/env python3
"""Measures the C, JAX, IREE and command backends beside each field's own harness."""

import json
import statistics
from pathlib import Path
from typing import Any

from harness import BENCHLINE, CHECKOUT, header, row, run, suite

TURNS = 7
EXAMPLES = CHECKOUT / "docs/examples"
ALIGNED = ("-O2", "-falign-functions=64", "-falign-loops=64")

KERNEL = """
#include <stdint.h>
#pragma benchline entry main = horner(n, xs: [n]f32) -> f32
float horner(int64_t n, const float *xs) {
  float sum = 0;
  n = n < SIZE ? n : SIZE;
  for (int64_t i = 0; i < n; i++) sum = sum * 0.5f + xs[i];
  return sum;
}
"""
GOOGLE = """
#include <benchmark/benchmark.h>
#include <vector>
extern "C" float horner(int64_t n, const float *xs);
static void run(benchmark::State &state) {
  std::vector<float> xs(SIZE, 0.5f);
  for (auto _ : state) benchmark::DoNotOptimize(horner(SIZE, xs.data()));
}
BENCHMARK(run);
BENCHMARK_MAIN();
"""
GOOGLE_BUILD = f"gcc {' '.join(ALIGNED)} -c k.c -o $B/k.o; g++ -O2 g.cpp $B/k.o -lbenchmark -o $B/g"
GOOGLE_TOML = f"""
[commands.google]
build = 'B=$BENCHLINE_BUILD; {GOOGLE_BUILD}'
run = '$BENCHLINE_BUILD/g --benchmark_format=json --benchmark_min_time=0.02'
results = 'auto'
"""
JAX = """
import jax
def main(x):
    return jax.lax.fori_loop(0, SIZE, lambda i, y: y * 0.5 + 1, x)
"""


def timings(folder: Path, key: str, *arguments: str) -> list[dict[str, Any]]:
    output = run(folder, BENCHLINE, *arguments, "--no-record", "--format=json")
    return [one for one in json.loads(output)[key] if one["metric"] == "time"]


def beside(label: str, folder: Path, own: list[str], peer: list[str]) -> None:
    """The tools take turns, and the ratio is the median over the turns."""
    ours, theirs = [], []
    for _ in range(TURNS):
        ours.append(timings(folder, "measurements", "run", *own)[0]["median"])
        options = ("--benchmark_format=json", "--benchmark_repetitions=25")
        rows = json.loads(run(folder, *peer, *options))["benchmarks"]
        theirs.append(
            statistics.median(
                one["real_time"] * {"ns": 1, "us": 1e3, "ms": 1e6}[one["time_unit"]]
                for one in rows
                if one["run_type"] == "iteration"
            )
        )
    ratios = sorted(one / other for one, other in zip(ours, theirs, strict=True))
    times = [f"{statistics.median(side) / 1e3:.0f} µs" for side in (theirs, ours)]
    row(
        [
            label,
            *times,
            f"{statistics.median(ratios):.3f} ({ratios[0]:.2f} to {ratios[-1]:.2f})",
        ]
    )


def c_files(size: int) -> dict[str, str]:
    """The size is in the code, since sides with different inputs get no verdict."""
    files = {"k.c": '// ==\n// "n" random input { [110000]f32 }\n' + KERNEL, "g.cpp": GOOGLE}
    return {name: text.replace("SIZE", str(size)) for name, text in files.items()}


def agreement() -> None:
    header("Median call of", "The peer", "Benchline", "Ratio")
    empty = "// ==\n// input { }\n#pragma benchline entry main = f()\nvoid f(void) {}\n"
    with suite({"empty.c": empty, **c_files(100_000)}) as folder:
        nanos = timings(folder, "measurements", "run", "empty.c")[0]["median"]
        row(["An empty C entry point", "", f"{nanos:.0f} ns", ""])
        run(folder, "sh", "-ec", f"B=.; {GOOGLE_BUILD}")
        google = ["./g", "--benchmark_min_time=0.02"]
        beside("A C kernel, beside Google Benchmark", folder, ["k.c"], google)
    module = (EXAMPLES / "iree/matmul.mlir").read_text().replace("384", "768")
    with suite({"m.mlir": module}) as folder:
        first = json.loads(run(folder, BENCHLINE, "run", "m.mlir", "--format=json"))
        run(
            folder,
            "iree-compile",
            "m.mlir",
            "-o",
            "m.vmfb",
            *first["toolchains"][0]["flags"],
        )
        peer = ["iree-benchmark-module", "--module=m.vmfb", "--function=main"]
        peer += ["--input=768x768xf32=0.5"] * 2 + ["--benchmark_min_time=0.02s"]
        for device in ("--device=local-sync", "--device=local-task"):
            label = f"A matrix product, beside `iree-benchmark-module {device}`"
            beside(label, folder, ["m.mlir", "-p", device], [*peer, device])


def planted() -> None:
    header("`ab` on", "Equal work", "5% more work")
    for label, size, files, path in (
        ("C", 100_000, c_files, "k.c"),
        (
            "Google Benchmark",
            100_000,
            lambda n: {**c_files(n), "benchline.toml": GOOGLE_TOML},
            "google",
        ),
        (
            "JAX",
            200_000,
            lambda n: {"k.py": "# ==\n# input { 1f32 }" + JAX.replace("SIZE", str(n))},
            "k.py",
        ),
    ):
        cells = [label]
        for percent in (0, 5):
            with (
                suite(files(size)) as base,
                suite(files(size * (100 + percent) // 100)) as new,
            ):
                sides = (
                    "--base",
                    f"dir={base}",
                    "--new",
                    f"dir={new}",
                    "--measure-identical",
                )
                one = timings(base, "comparisons", "ab", path, "--allow-different-results", *sides)[
                    0
                ]
            change = (one["ratio"] - 1) * 100
            cells.append(f"{one['verdict']}, {change:+.1f}%, in {one['spentNanos'] / 1e9:.1f} s")
        row(cells)


if __name__ == "__main__":
    agreement()
    planted()
