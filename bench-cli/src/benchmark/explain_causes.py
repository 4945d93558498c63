"""Slowdowns with a known cause, for explain.py. A model chose and labelled them.

In a source, «a¦b» is a on the base and b on the new side. Each also has a harmless decoy edit.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cause:
    """The true cause leads if the explanation's first piece of evidence matches `lead`."""

    title: str
    lead: str
    file: str
    source: str
    words: tuple[str, ...] = ()


def kernel(title: str, lead: str, code: str, file: str = "k.c") -> Cause:
    """`code` defines `work`. The decoy is rewritten, and runs on eight elements."""
    source = f"""// ==
// random input {{ [65536]u32 }}
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <math.h>
#define APART __attribute__((noinline))
{code}
APART uint32_t digest(const uint32_t *a) {{
  uint32_t h = 1;
  for (int i = 0; i < 8; i++) «h += a[i];¦{{ h ^= a[i] / (h | 1); h = h * 131 % 65521; }}»
  return h;
}}
#pragma benchline entry main = all(n, a: [n]u32) -> u32
uint32_t all(int n, const uint32_t *a) {{ return work(n, a) + digest(a); }}
"""
    return Cause(title, lead, file, source, (file,))


def rust(title: str, lead: str, code: str) -> Cause:
    source = f"""{code}
#[inline(never)]
fn digest(a: &[u32]) -> u32 {{ a[..8].iter().fold(1, |h, x| «h ^ x¦(h ^ x) / (h | 1) % 977») }}
fn main() {{
    let a: Vec<u32> = (0..60000u32).map(|i| i.wrapping_mul(2654435761) >> 7).collect();
    for _ in 0..20 {{ std::hint::black_box(work(std::hint::black_box(&a)) ^ digest(&a)); }}
}}
"""
    return Cause(title, lead, "m.rs", source, ("--build=rustc -O -g m.rs", "--run=./m"))


def go(title: str, lead: str, code: str) -> Cause:
    source = f"""package m
import "testing"
{code}
//go:noinline
func digest(a []int) int {{ h := 1; for _, x := range a[:8] {{ «h += x¦h = h*x%977 + x/3» }}
return h }}
var sink int
func BenchmarkAll(b *testing.B) {{
	a := make([]int, 4096)
	for i := range a {{ a[i] = i * 2654435761 >> 9 & 65535 }}
	b.ResetTimer()
	for i := 0; i < b.N; i++ {{ sink = work(a) + digest(a) }}
}}
"""
    return Cause(title, lead, "m_test.go", source)


CAUSES = [
    kernel(
        "C: strlen in a loop's condition",
        "in lower and its calls of .*strlen",
        """char text[4097];
APART void lower(char *s) {
  «size_t n = strlen(s);¦»
  for (size_t i = 0; i < «n¦strlen(s)»; i++) s[i] |= 32;
}
uint32_t work(int n, const uint32_t *a) { memset(text, 'A', 4096); lower(text); return a[n-1]; }""",
    ),
    kernel(
        "C: a mask becomes a division",
        "in bucket",
        """volatile uint32_t size = 1024; uint32_t counts[1024];
APART void bucket(int n, const uint32_t *a, uint64_t m) {
  for (int i = 0; i < n; i++) counts[«a[i] & (m - 1)¦(a[i] * 0x9E3779B97F4A7C15) % m»]++;
}
APART uint32_t add(int n, const uint32_t *a) { uint32_t s = 0; while (n--) s += a[n]; return s; }
uint32_t work(int n, const uint32_t *a) { bucket(n, a, size); return add(n, a); }""",
    ),
    kernel(
        "C: a table outgrows the cache",
        "in look_up",
        """uint32_t table[1 << 24];
APART uint32_t look_up(int n, const uint32_t *a) {
  uint32_t s = 0;
  for (int i = 0; i < n; i++) s += table[(a[i] + s) & «1023¦16777215»]++ & 1;
  return s;
}
uint32_t work(int n, const uint32_t *a) { return look_up(n, a); }""",
    ),
    kernel(
        "C: an allocation for each element",
        "in widen and its calls of .*(malloc|free)",
        """APART uint32_t use(uint32_t *p) { __asm__ volatile("" ::: "memory"); return *p; }
APART uint32_t widen(uint32_t x) {
  «uint32_t own[8], *p = own;¦uint32_t *p = malloc(32);»
  *p = x; x = use(p);
  «¦free(p);»
  return x;
}
uint32_t work(int n, const uint32_t *a) {
  uint32_t s = 0; while (n--) s += widen(a[n]); return s;
}""",
    ),
    kernel(
        "C: a caller's limit makes a branch random",
        "in split",
        """volatile uint32_t low, high;
APART void split(int n, const uint32_t *a, uint32_t limit) {
  for (int i = 0; i < n; i++) if (a[i] < limit) low = a[i]; else { high = i; high = 0; }
}
uint32_t work(int n, const uint32_t *a) { split(n, a, «1000u¦2147483648u»); return low; }""",
    ),
    kernel(
        "C: pow in place of a product",
        "in energy and its calls of .*pow",
        """volatile double three = 3;
APART double energy(int n, const uint32_t *a) {
  double s = 0, e = three;
  for (int i = 0; i < n; i++) s += «e * a[i] * a[i] * a[i]¦pow(a[i], e)»;
  return s;
}
uint32_t work(int n, const uint32_t *a) { return energy(n, a) > 0; }""",
    ),
    kernel(
        "C++: a vector is passed by value",
        "in (work|middle)",
        """#include <vector>
APART uint32_t middle(«const std::vector<uint32_t> &¦std::vector<uint32_t> »v, int i) {
  return v[i];
}
uint32_t work(int n, const uint32_t *a) {
  std::vector<uint32_t> v(a, a + n); uint32_t s = 0;
  for (int i = 0; i < 64; i++) s += middle(v, i);
  return s;
}""",
        "k.cpp",
    ),
    kernel(
        "C++: a tree in place of a hash table",
        "in distinct",
        """#include <set>
#include <unordered_set>
APART uint32_t distinct(int n, const uint32_t *a) {
  «std::unordered_set¦std::set»<uint32_t> seen;
  for (int i = 0; i < n; i++) seen.insert(a[i] & 1023);
  return seen.size();
}
uint32_t work(int n, const uint32_t *a) { return distinct(n, a); }""",
        "k.cpp",
    ),
    kernel(
        "C++: insertion at the front",
        "in Queue::fill",
        """#include <vector>
struct Queue {
  std::vector<uint32_t> items;
  APART void fill(const uint32_t *a) {
    for (int i = 0; i < 8192; i++) items.insert(«items.end()¦items.begin()», a[i]);
  }
};
uint32_t work(int n, const uint32_t *a) { Queue q; q.fill(a); return q.items.size() + n; }""",
        "k.cpp",
    ),
    kernel(
        "C++: a counter becomes atomic",
        "in tally",
        """#include <atomic>
«uint32_t¦std::atomic<uint32_t>» odd;
APART void tally(int n, const uint32_t *a) { for (int i = 0; i < n; i++) odd += a[i] & 1; }
uint32_t work(int n, const uint32_t *a) { tally(n, a); return 0; }""",
        "k.cpp",
    ),
    rust(
        "Rust: a clone in a loop",
        "in m::windows",
        """#[inline(never)]
fn windows(a: &[u32]) -> u32 {
    (0..200).map(|i| std::hint::black_box(«a¦a.to_vec()»)[i]).fold(0, u32::wrapping_add)
}
fn work(a: &[u32]) -> u32 { windows(a) }""",
    ),
    rust(
        "Rust: a sort to find the largest",
        "in m::largest",
        """#[inline(never)]
fn largest(a: &[u32]) -> u32 {
    «*a.iter().max().unwrap()¦let mut v = a.to_vec(); v.sort(); v[v.len() - 1]»
}
fn work(a: &[u32]) -> u32 { largest(a) }""",
    ),
    rust(
        "Rust: digits are counted by formatting",
        "in m::width",
        """fn width(x: u32) -> u32 { «(x | 1).ilog10() + 1¦x.to_string().len() as u32» }
fn work(a: &[u32]) -> u32 { a.iter().map(|&x| width(x)).sum() }""",
    ),
    go(
        "Go: a string grows by concatenation",
        r"in \S*join",
        """func join(a []int) int {
	«s := []byte{}¦s := ""»
	for _, x := range a { «s = append(s, byte(x&63))¦s += string(rune(x&63))» }
	return len(s)
}
func work(a []int) int { return join(a) }""",
    ),
    go(
        "Go: a map in place of an array",
        r"in \S*count",
        """//go:noinline
func count(a []int) int {
	«var seen [256]int¦seen := map[int]int{}»
	for _, x := range a { seen[x&255]++ }
	return seen[7]
}
func work(a []int) int { return count(a) }""",
    ),
    go(
        "Go: a search starts over",
        r"in \S*rank",
        """//go:noinline
func rank(a []int, i int) int {
	n := 0
	for j := «i &^ 7¦0»; j < i; j++ { n += a[j] & 1 }
	return n
}
func work(a []int) int { s := 0; for i := range a { s += rank(a, i) }; return s }""",
    ),
    Cause(
        "Futhark: one stage of three iterates longer",
        "in kernel .*segmap",
        "k.fut",
        """-- ==
-- random input { [200000]f32 }
def main [n] (xs: [n]f32) =
  let a = scan (+) 0 xs
  let b = tabulate n (\\i -> loop x = a[n - 1 - i] for _j < «2¦40» do f32.sqrt x + 1)
  in (b, «xs[0]¦xs[0] * xs[1] / (xs[2] + 1)»)
""",
        ("k.fut", "--backend=multicore"),
    ),
    Cause(
        "Futhark: a sine in place of a square",
        "calls of .*sin",
        "k.fut",
        """-- ==
-- random input { [200000]f64 }
def main (xs: []f64) = (f64.sum (map (\\x -> «x * x¦f64.sin x») xs), «xs[0]¦xs[0] / (xs[1] + 2)»)
""",
        ("k.fut",),
    ),
    Cause(
        "JAX: a sort to find the largest",
        "in kernel .*sort",
        "k.py",
        """# ==
# random input { [256][512]f32 }
import jax.numpy as jnp
def main(x):
    top = «jnp.max(x, axis=1)¦jnp.sort(x, axis=1)[:, -1]»
    return top, jnp.tanh(x), «x[0, :4] + 1¦jnp.exp(x[0, :4]) / jnp.sum(x[1, :4])»
""",
        ("k.py",),
    ),
    Cause(
        "JAX: rows are scaled by a diagonal matrix",
        "in kernel .*dot",
        "k.py",
        """# ==
# random input { [512][512]f32 }
import jax.numpy as jnp
def main(x):
    scaled = «x[0][:, None] * x¦jnp.diag(x[0]) @ x»
    return scaled, «x[0, :4] + 1¦jnp.cumsum(jnp.cos(x[0, :4]))»
""",
        ("k.py",),
    ),
]
