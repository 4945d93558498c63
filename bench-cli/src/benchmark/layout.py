"""Scores `ab` on 40 edits that only move code, in C, C++, Go and Rust. None is a regression.

With --repository, it judges that one's latest commits instead. The words after -- go to `ab`.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from harness import BENCHLINE, commit, header, row, run, suite


@dataclass(frozen=True)
class Project:
    """An edit puts `cold` in place of the marker, with so many statements that never run."""

    language: str
    edits: int
    files: Mapping[str, str]
    build: str
    statement: str


MARKER = "/*cold*/"

C_SOURCE = """#include <stdio.h>
#define APART __attribute__((noinline))
static unsigned char text[16384];
volatile int seen;
APART void usage(int n) { seen = n; /*cold*/ }
APART long spaces(const unsigned char *p, long n) {
  long count = 0;
  for (long i = 0; i < n; i++) count += p[i] == ' ';
  return count;
}
APART void order(unsigned char *p, long n) {
  for (long i = 1; i < n; i++) {
    unsigned char v = p[i];
    long j = i;
    while (j > 0 && p[j - 1] > v) p[j] = p[j - 1], j--;
    p[j] = v;
  }
}
int main(int argc, char **argv) {
  if (argc > 1) usage(argv[1][0]);
  unsigned r = 7;
  long sum = 0;
  for (int i = 0; i < 16384; i++) text[i] = (r = r * 69069 + 1) >> 24;
  for (int i = 0; i < 200; i++) sum += spaces(text, 16000 + i * argc);
  order(text, 4000 * argc);
  printf("%ld %d\\n", sum, text[99]);
}
"""

GO_SOURCE = """package main

import "os"

var seen [64]int

//go:noinline
func usage(n int) { seen[0] = n; /*cold*/ }

//go:noinline
func order(p []byte) {
	for i := 1; i < len(p); i++ {
		v, j := p[i], i
		for ; j > 0 && p[j-1] > v; j-- {
			p[j] = p[j-1]
		}
		p[j] = v
	}
}

func main() {
	if len(os.Args) > 1 {
		usage(len(os.Args))
	}
	text, r := make([]byte, 8000), uint32(7)
	for i := range text {
		r = r*69069 + 1
		text[i] = byte(r >> 24)
	}
	order(text)
	println(text[99])
}
"""

RUST_SOURCE = """use std::hint::black_box;
#[inline(never)]
fn help(n: usize) { black_box(n); /*cold*/ }
#[inline(never)]
fn order(p: &mut [u8]) {
    for i in 1..p.len() {
        let (v, mut j) = (p[i], i);
        while j > 0 && p[j - 1] > v { p[j] = p[j - 1]; j -= 1; }
        p[j] = v;
    }
}
fn main() {
    if std::env::args().count() > 1 { help(black_box(1)); }
    let mut r = 7u32;
    let mut next = |_| { r = r.wrapping_mul(69069).wrapping_add(1); (r >> 24) as u8 };
    let mut text: Vec<u8> = (0..7000).map(&mut next).collect();
    order(black_box(&mut text));
    println!("{}", text[99]);
}
"""

CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(app CXX)\nadd_executable(app app.cc)\n"
CARGO = """[package]
name = "app"
version = "0.1.0"
edition = "2021"
[[bin]]
name = "app"
path = "app.rs"
"""

PROJECTS = (
    Project(
        "C",
        16,
        {"app.c": C_SOURCE, "Makefile": "CFLAGS = -O2 -g\napp:\n"},
        "make",
        "seen = {};",
    ),
    Project(
        "C++",
        8,
        {"app.cc": C_SOURCE, "CMakeLists.txt": CMAKE},
        "cmake -DCMAKE_BUILD_TYPE=RelWithDebInfo . && make",
        "seen = {};",
    ),
    Project(
        "Go",
        8,
        {"app.go": GO_SOURCE, "go.mod": "module app\ngo 1.20\n"},
        "go build -buildvcs=false",
        "seen[{0}] = n * {0}; seen[63-{0}] += n;",
    ),
    Project(
        "Rust",
        8,
        {"app.rs": RUST_SOURCE, "Cargo.toml": CARGO},
        "cargo build --release && cp target/release/app .",
        "black_box(n + {});",
    ),
)


def judge(folder: Path, *words: str) -> tuple[str, str]:
    """The worst outcome of any timing or processor time, and what to read of it."""
    done = subprocess.run(
        [BENCHLINE, "ab", "--format=json", *words],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    rows = json.loads(done.stdout)["comparisons"] if done.returncode == 0 else []
    timed = [one for one in rows if one["unit"] == "ns" and one["ratio"]]
    outcomes = [("layout" if "layout" in one["facts"] else one["verdict"], one) for one in timed]
    for wanted in ("regressed", "improved", "layout", "inconclusive", "unchanged"):
        for outcome, one in outcomes:
            if outcome == wanted and (one["metric"] == "time" or wanted == "regressed"):
                notes = "; ".join(one["caveats"])
                return (
                    outcome,
                    f"{one['benchmark']} {one['metric']} {one['ratio']:.3f} {notes}",
                )
    return "failed", ""


def planted(languages: list[str]) -> Iterator[tuple[str, str, str]]:
    for project in (one for one in PROJECTS if one.language in languages):
        name, source = next(iter(project.files.items()))
        with suite(project.files) as folder:
            commit(folder)
            for count in range(1, project.edits + 1):
                cold = " ".join(project.statement.format(i + 1) for i in range(count))
                (folder / name).write_text(source.replace(MARKER, cold), encoding="utf-8")
                yield (
                    f"{project.language} {count}",
                    *judge(folder, "--build", project.build, "--run=./app"),
                )


def real(
    repository: Path, code: list[str], count: int, words: list[str]
) -> Iterator[tuple[str, str, str]]:
    with suite({}) as clone:
        run(clone, "git", "clone", "--quiet", str(repository.resolve()), ".")
        for one in run(
            clone, "git", "rev-list", "--no-merges", f"-{count}", "HEAD", "--", *code
        ).split():
            title = run(clone, "git", "log", "-1", "--format=%h %s", one).strip()
            yield (
                title,
                *judge(clone, "--base", f"rev={one}^", "--new", f"rev={one}", *words),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", action="append", help="only its edits")
    parser.add_argument("--repository", type=Path)
    parser.add_argument(
        "--code",
        action="append",
        default=[],
        help="a pathspec that a commit must change",
    )
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("words", nargs="*")
    given = parser.parse_args()
    header("Edit", "Outcome", "Seconds", "Timing")
    tally: Counter[str] = Counter()
    start = time.monotonic()
    for edit, outcome, timing in (
        real(given.repository, given.code, given.count, given.words)
        if given.repository
        else planted(given.language or [one.language for one in PROJECTS])
    ):
        row([edit, outcome, f"{time.monotonic() - start:.0f}", timing])
        tally[outcome] += 1
        start = time.monotonic()
    print(
        f"\n{tally['regressed']} of {tally.total()} are regressions (target: none). {dict(tally)}"
    )


if __name__ == "__main__":
    main()
