"""Slowdowns with a known cause, for explain.py. A model chose and labelled them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cause:
    """The new side has `edit` made in the source, and `keys` as in `ab --new`.

    The true cause leads if the first evidence is of `kind`, and its text matches `text`.
    """

    title: str
    file: str
    source: str
    kind: str
    text: str
    edit: tuple[str, str] = ("", "")
    keys: tuple[str, ...] = ()
    common: tuple[str, ...] = ()


FUTHARK_DOT = """-- ==
-- random input { [2000000]i32 [2000000]i32 }
def main (xs: []i32) (ys: []i32) = i32.sum (map (+ 1) (map2 (*) xs ys))
"""

FUTHARK_UPDATE = """-- ==
-- random input { [4000]f32 }
def main [n] (xs: [n]f32) =
  loop ys = map (+ 1) xs for i < n - 1 do ys with [i + 1] = ys[i] + 1
"""

FUTHARK_STAGES = """-- ==
-- random input { [400000]f32 }
def main [n] (xs: [n]f32) =
  let a = map (\\x -> x * x + 1) xs
  let b = tabulate n (\\i -> a[i] + a[n - 1 - i])
  let c = tabulate n (\\i -> loop x = b[n - 1 - i] + b[i] for _j < 2 do f32.sqrt x + 1)
  in tabulate n (\\i -> c[i] - c[n - 1 - i])
"""

C_AXPY = """// ==
// random input { [4096]f32 [4096]f32 }
#pragma benchline entry main = axpy(n, xs: [n]f32, ys: [n]f32, out zs: [n]f32)
void axpy(int n, const float *restrict xs, const float *restrict ys, float *restrict zs) {
  for (int round = 0; round < 200; round++) {
    for (int i = 0; i < n; i++) {
      zs[i] += 3 * xs[i] + ys[i];
    }
  }
}
"""

C_POWERS = """// ==
// random input { [100000]u64 }
#include <stdint.h>
#pragma benchline entry main = mix(n, xs: [n]u64) -> u64
__attribute__((noinline)) uint64_t mix(long n, const uint64_t *xs) {
  uint64_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
  for (long i = 0; i < n; i++) {
    a += xs[i]; b ^= a; c += b; d ^= c; e += d; f ^= e; g += f; h ^= g;
  }
  return a + b + c + d + e + f + g + h;
}
"""

C_INVARIANT = """// ==
// random input { [100000]u32 [4]f64 }
#include <stdint.h>
#pragma benchline entry main = total(n, xs: [n]u32, ks: [4]f64) -> u32
static uint32_t scramble(uint32_t x) { return x * 2654435761u ^ (x >> 7); }
uint32_t total(int n, const uint32_t *xs, const double *ks) {
  uint32_t sum = (uint32_t)ks[0];
  for (int i = 0; i < n; i++) {
    sum += scramble(xs[i]) + scramble(i);
  }
  return sum;
}
"""

JAX_CHAIN = """# ==
# random input { [1024][1024]f32 }
import jax
import jax.numpy as jnp


def main(x):
    y = jnp.exp(x * 0.5)
    return jnp.tanh(y + 1) * x
"""

JAX_STAGES = """# ==
# random input { [512][512]f32 [512][512]f32 }
import jax.numpy as jnp


def main(x, y):
    first = jnp.tanh(x) + 1
    second = jnp.sort(y[:16], axis=1)
    third = jnp.cumsum(x, axis=0)
    return first, second, third, jnp.exp(y)
"""

IREE_CHAIN = """// ==
// random input { [2097152]f32 }
!t = tensor<2097152xf32>
func.func @main(%x: !t) -> !t {
  %a = arith.mulf %x, %x : !t
  %b = arith.addf %a, %x : !t
  %c = math.absf %b : !t
  return %c : !t
}
"""

FEW_REGISTERS = " ".join(f"-ffixed-r{number}" for number in range(8, 16))

TEN = [
    Cause(
        "Futhark: an edit loses a fusion",
        "dot.fut",
        FUTHARK_DOT,
        "fusion",
        "no longer fused",
        edit=("(map2 (*) xs ys)", "(opaque (map2 (*) xs ys))"),
    ),
    Cause(
        "Futhark: an edit copies an array in a loop",
        "update.fut",
        FUTHARK_UPDATE,
        "memory",
        "extra copy",
        edit=(
            "do ys with [i + 1] = ys[i] + 1",
            "do let zs = copy ys with [i + 1] = 1 in zs with [0] = ys[i + 1]",
        ),
    ),
    Cause(
        "Futhark: an edit slows one kernel of four",
        "stages.fut",
        FUTHARK_STAGES,
        "kernel",
        "segmap",
        edit=("_j < 2", "_j < 12"),
        common=("--backend", "multicore"),
    ),
    Cause(
        "gcc: the vectoriser is off",
        "axpy.c",
        C_AXPY,
        "code",
        r"axpy.c:[67] in axpy is no longer vectorised",
        keys=("flags=-fno-tree-vectorize",),
        common=("--pass-compiler-option=-O3",),
    ),
    Cause(
        "gcc: eight registers are reserved",
        "mix.c",
        C_POWERS,
        "code",
        "mix .* spill",
        keys=(f"flags={FEW_REGISTERS}",),
    ),
    Cause(
        "gcc: the inliner is off",
        "total.c",
        C_INVARIANT,
        "pass",
        "inline",
        keys=("flags=-fno-inline",),
    ),
    Cause(
        "clang: an edit adds a dependence that stops vectorising",
        "axpy.c",
        C_AXPY,
        "code",
        "no longer vectorised",
        edit=("+ ys[i];", "+ (i ? zs[i - 1] : ys[i]) / 1024;"),
        common=("--backend", "clang"),
    ),
    Cause(
        "XLA: the fusion pass is off",
        "chain.py",
        JAX_CHAIN,
        "fusion",
        "no longer fused",
        keys=("flags=--xla_disable_hlo_passes=fusion",),
    ),
    Cause(
        "XLA: an edit slows one kernel of many",
        "stages.py",
        JAX_STAGES,
        "kernel",
        "sort",
        edit=("y[:16]", "y[:128]"),
    ),
    Cause(
        "IREE: an edit loses a fusion",
        "chain.mlir",
        IREE_CHAIN,
        "fusion",
        "no longer fused",
        edit=(
            "%b = arith.addf %a,",
            "%k = util.optimization_barrier %a : !t\n  %b = arith.addf %k,",
        ),
    ),
]
