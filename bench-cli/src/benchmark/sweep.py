"""Scores `run --sweep` beside an exhaustive search: 27 tilings of a matrix product, 3 sizes."""

import itertools
import json
import time

from harness import BENCHLINE, header, row, run, suite

SOURCE = """// ==
// random input { [128][128]f32 [128][128]f32 } auto output
// random input { [256][256]f32 [256][256]f32 } auto output
// random input { [384][384]f32 [384][384]f32 } auto output
#ifndef TI
#define TI 1
#define TJ 128
#define TK 1
#endif
#pragma benchline entry main = mul(n, a: [n][n]f32, b: [n][n]f32, out c: [n][n]f32) \\
  flops(2 * n * n * n) bytes(12 * n * n)
void mul(int n, const float *restrict a, const float *restrict b, float *restrict c) {
  for (int i0 = 0; i0 < n; i0 += TI) for (int k0 = 0; k0 < n; k0 += TK)
    for (int j0 = 0; j0 < n; j0 += TJ)
      for (int i = i0; i < i0 + TI; i++) for (int k = k0; k < k0 + TK; k++)
        for (int j = j0; j < j0 + TJ; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
"""
VALUES = {"TI": (2, 8, 32), "TJ": (8, 32, 128), "TK": (2, 8, 32)}


def main() -> None:
    variants = {
        ",".join(f"{name}={value}" for name, value in zip(VALUES, values, strict=True))
        for values in itertools.product(*VALUES.values())
    }
    tables = "".join(
        f"[variants.{name.replace(',', '_').replace('=', '-')}]\n"
        f"flags = {json.dumps(['-D' + setting for setting in name.split(',')])}\n"
        for name in variants
    )
    named = ",".join(name.replace(",", "_").replace("=", "-") for name in variants)
    sweeps = [f"--sweep={name}={','.join(map(str, values))}" for name, values in VALUES.items()]
    results = []
    for words in (sweeps, ["--variant", named]):
        with suite({"k.c": SOURCE, "benchline.toml": tables}) as folder:
            start = time.monotonic()
            output = run(folder, BENCHLINE, "run", "k.c", "--no-record", "--format=json", *words)
            results.append((json.loads(output), time.monotonic() - start))
    (swept, swept_seconds), (every, every_seconds) = results
    header("Dataset", "Winner", "Confirmed", "Slower than the exhaustive search's best")
    for winner in swept["winners"]:
        times = {
            one["variant"].replace("_", ",").replace("-", "="): one["median"]
            for one in every["measurements"]
            if one["metric"] == "time" and one["dataset"] == winner["dataset"]
        }
        excess = times[winner["variant"]] / min(times.values()) - 1
        row([winner["dataset"], winner["variant"], winner["confirmed"], f"{excess:.1%}"])
    print(f"\nThe sweep took {swept_seconds:.0f} s, and the search {every_seconds:.0f} s.")


if __name__ == "__main__":
    main()
