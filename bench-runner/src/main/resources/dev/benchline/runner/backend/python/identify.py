"""Prints the versions of some packages, and then a line for each of their files.

The line is the file's SHA-256 if its installer recorded that and it has not changed since, which
spares reading hundreds of megabytes; else it is the file's path.
"""

import base64
from importlib import metadata, util
from pathlib import Path


def recorded_hashes(name: str) -> dict[Path, str]:
    files = {Path(str(file.locate())): file for file in metadata.files(name) or []}
    records = [path for path in files if path.name == "RECORD" and path.exists()]
    installed = max((path.stat().st_ctime for path in records), default=0)
    return {
        path: base64.urlsafe_b64decode(file.hash.value + "=").hex()
        for path, file in files.items()
        if path.suffix == ".so" and file.hash and file.hash.mode == "sha256" and path.exists()
        if path.stat().st_size == file.size and path.stat().st_ctime <= installed
    }


def main(title: str, **patterns: str) -> None:
    print(
        title,
        ", ".join(f"{name} {metadata.version(name)}" for name in patterns).split(" ", 1)[1],
    )
    for name, pattern in patterns.items():
        spec = util.find_spec(name)
        assert spec is not None and spec.origin is not None
        recorded = recorded_hashes(name) if pattern == "*.so" else {}
        for file in sorted(Path(spec.origin).parent.rglob(pattern)):
            print(recorded.get(file, file))
