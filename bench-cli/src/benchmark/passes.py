"""How quickly `passes diverge` reads large logs, and how often it blames the right pass.

Usage: passes.py logs DIR | speed DIR | blame

"logs" takes minutes and 1 GB to make what "speed" reads.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import BENCHLINE, CHECKOUT, header, row, run, seconds, suite

EXAMPLES = CHECKOUT / "docs/examples"
FILE_COUNTS = (42, 84, 168)

FUNCTION = """
float f{i}(int n, const float *restrict x, float *restrict y, const int *v) {{
  int s = {i};
  for (int j = 0; j < n; j++) y[j] = {i}.5f * x[j] + y[j];
  for (int j = 0; j < n; j++) s += v[j] > {i} ? v[j] * v[j] : j;
  return y[0] + s;
}}
"""

MLIR = """
func.func @norm(%a: memref<32xf32>, %b: memref<32xf32>, %k: f32) {
  %t = memref.alloc() : memref<32xf32>
  affine.for %i = 0 to 32 {
    %v = affine.load %a[%i] : memref<32xf32>
    %p = arith.mulf %v, %k : f32
    %q = arith.mulf %v, %k : f32
    %s = arith.addf %p, %q : f32
    affine.store %s, %t[%i] : memref<32xf32>
  }
  affine.for %i = 0 to 32 {
    %v = affine.load %t[%i] : memref<32xf32>
    %r = math.sqrt %v : f32
    affine.store %r, %b[%i] : memref<32xf32>
  }
  return
}
"""
MLIR_PASSES = "canonicalize cse affine-loop-tile affine-scalrep canonicalize lower-affine"

KERNELS = """
int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
void clear(int n, int *v) { for (int i = 0; i < n; i++) v[i] = 0; }
void add4(float *restrict a, const float *restrict b) {
  a[0] += b[0]; a[1] += b[1]; a[2] += b[2]; a[3] += b[3];
}
void pick(int n, int c, float *restrict a, const float *restrict b) {
  for (int i = 0; i < n; i++) { if (c) a[i] += b[i]; else a[i] *= b[i] + 1; }
}
"""


@dataclass
class Pair:
    program: str
    base: list[str]
    off: str
    blamed: str


PAIRS = [
    Pair("k.c", ["backend=clang"], "-fno-slp-vectorize", "SLPVectorizerPass"),
    Pair("k.c", ["backend=clang"], "-mllvm -disable-loop-idiom-all", "LoopIdiom"),
    Pair("k.c", ["flags=-O3"], "-fno-unswitch-loops", "unswitch"),
    Pair("k.c", ["flags=-O3"], "-fdisable-tree-ldist", "ldist"),
    Pair("matmul.c", [], "-fdisable-tree-ivopts", "ivopts"),
    Pair("stencil.py", [], "--xla_disable_hlo_passes=fusion", "fusion"),
    Pair("softmax.py", [], "--xla_disable_hlo_passes=algsimp", "algsimp"),
    Pair(
        "matmul.mlir",
        [],
        "--iree-llvmcpu-disable-distribution",
        "iree-codegen-tile-and-distribute-to-workgroups",
    ),
]


def log(folder: Path, name: str, *command: str) -> None:
    with open(folder / name, "ab") as errors:
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors, check=True)


def build_log(folder: Path, name: str, files: range, *flags: str) -> None:
    """The log of a build of many files: clang needs minutes for one file that large."""
    for file in files:
        source = "".join(FUNCTION.format(i=8 * file + i) for i in range(8))
        (folder / "k.c").write_text(source, encoding="utf-8")
        log(folder, name, "clang", "-O2", "-c", "k.c", "-mllvm", "-print-changed", *flags)


def make_logs(folder: Path) -> None:
    folder.mkdir(parents=True)
    done = 0
    for files in FILE_COUNTS:
        for side, flags in (
            ("base", []),
            ("new", ["-fno-slp-vectorize", "-fno-unroll-loops", "-g"]),
        ):
            if done:
                shutil.copy(folder / f"{side}-{done}", folder / f"{side}-{files}")
            build_log(folder, f"{side}-{files}", range(done, files), *flags)
        done = files


def speed(folder: Path) -> None:
    os.environ["BENCHLINE_JAVA_OPTIONS"] = "-Xmx512m"
    header("Functions", "Base", "New", "`passes diverge`", "GNU `diff`")
    for files in FILE_COUNTS:
        logs = [f"base-{files}", f"new-{files}"]
        sizes = [f"{(folder / name).stat().st_size / 1e6:.0f} MB" for name in logs]
        ours = seconds(folder, BENCHLINE, "passes", "diverge", *logs)
        peer = seconds(folder, "sh", "-c", 'timeout 30 diff "$0" "$1" | wc -l', *logs)
        row([8 * files, *sizes, f"{ours:.1f} s", f"{peer:.1f} s" if peer < 30 else "over 30 s"])


def first_blamed(folder: Path) -> str:
    output = run(folder, BENCHLINE, "passes", "diverge", "base", "new", "--format=json")
    found = json.loads(output)["divergences"]
    return str(found[0]["pass"]) if found else "nothing"


def blame() -> None:
    header("Program", "Switched off by", "Blamed", "Right")
    for pair in PAIRS:
        with suite({"k.c": KERNELS}) as folder:
            for example in EXAMPLES.glob(f"*/{pair.program}"):
                shutil.copy(example, folder)
            capture = [BENCHLINE, "passes", "capture", pair.program, "--only=ir"]
            capture += [f"--with={word}" for word in pair.base]
            run(folder, *capture, "--into=base")
            run(folder, *capture, "--into=new", f"--with=flags={pair.off}")
            blamed = first_blamed(folder)
            row([pair.program, pair.off, blamed, blamed.startswith(pair.blamed)])
    for off in ("cse", "affine-loop-tile"):
        with suite({"k.mlir": MLIR}) as folder:
            tool = ["mlir-opt-16", "k.mlir", "--mlir-print-ir-after-all"]
            passes = [f"--{name}" for name in MLIR_PASSES.split()]
            log(folder, "base", *tool, *passes)
            log(folder, "new", *tool, *(name for name in passes if name != f"--{off}"))
            blamed = first_blamed(folder)
            row(["k.mlir", f"no --{off}", blamed, blamed == off])


if __name__ == "__main__":
    if sys.argv[1] == "blame":
        blame()
    else:
        {"logs": make_logs, "speed": speed}[sys.argv[1]](Path(sys.argv[2]))
