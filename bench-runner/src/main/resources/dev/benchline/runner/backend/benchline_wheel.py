"""Builds a side's packages with their own build backends, and makes what they built importable.

Usage: benchline_wheel.py FOLDER
Whatever a wheel has and the sources lack, such as an extension module, is put beside the sources,
since tests and profiles refer to those. The rest is unpacked in FOLDER/site. The answer, in JSON,
names the packages, the folders that hold them, and the projects that could not be built.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import Path
from urllib.parse import unquote, urlparse

import benchline_imports

# With neither of these, a project has nothing to compile or to generate.
BUILD_SETTINGS = re.compile(rb"^\s*\[?\s*(build-system|tool\.setuptools)\b", re.MULTILINE)
NOT_SOURCES = re.compile(r"\..*|build|dist|target|node_modules|site-packages|__pycache__")


def declares_a_build(folder: Path) -> bool:
    settings = folder / "pyproject.toml"
    return (folder / "setup.py").is_file() or (
        settings.is_file() and BUILD_SETTINGS.search(settings.read_bytes()) is not None
    )


def installed_projects() -> Iterator[str]:
    """The side's counterparts of the folders installed from the working tree (PEP 610)."""
    for distribution in metadata.distributions():
        source = json.loads(distribution.read_text("direct_url.json") or "{}")
        path = os.path.realpath(unquote(urlparse(source.get("url", "")).path))
        if "dir_info" in source and benchline_imports.is_in(path, benchline_imports.ORIGIN):
            yield benchline_imports.counterpart(path)


def projects() -> list[Path]:
    folders = [os.getcwd(), *filter(None, benchline_imports.FOLDERS), *installed_projects()]
    return list(filter(declares_a_build, dict.fromkeys(Path(one).resolve() for one in folders)))


def run(*words: str | Path) -> str | None:
    """Gives its output if it fails."""
    done = subprocess.run(
        words,
        env={**os.environ, "BENCHLINE_SIDE": "", "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        check=False,
    )
    return done.stdout if done.returncode else None


def build(project: Path, wheels: Path, python: Path) -> str | None:
    """The user's environment comes first, since an extension may have to fit what is in it."""
    command = (python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", wheels, project)
    had_build_folder = (project / "build").exists()
    for options in (["--no-build-isolation", "--check-build-dependencies"], []):
        failure = run(*command, *options)
        if not had_build_folder:
            # setuptools would reuse its objects after a header has changed.
            shutil.rmtree(project / "build", ignore_errors=True)
        if failure is None:
            break
    return failure


def folders_of(project: Path) -> list[Path]:
    """The nearest come first."""
    found = [project]
    for folder in found:
        found.extend(
            child
            for child in sorted(folder.iterdir())
            if child.is_dir() and not child.is_symlink() and not NOT_SOURCES.fullmatch(child.name)
            if not (child / "pyvenv.cfg").exists()
        )
    return found


def files_of(entry: Path) -> list[Path]:
    files = entry.rglob("*") if entry.is_dir() else [entry]
    return [file.relative_to(entry.parent) for file in files if file.is_file()]


def source_folder(entry: Path, folders: list[Path]) -> Path | None:
    """The one that has most of the Python files of a package, or the source of a lone module."""
    modules = [file for file in files_of(entry) if file.suffix == ".py"]
    if entry.is_file():
        modules = [Path(entry.name.partition(".")[0] + ".py")]
    counts = {
        folder: sum((folder / module).is_file() for module in modules)
        for folder in folders
        if modules and (folder / modules[0].parts[0]).exists()
    }
    return max(
        (folder for folder in counts if counts[folder]), key=counts.__getitem__, default=None
    )


def unpack(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.infolist():
            member.filename = re.sub(r"^[^/]+\.data/(pure|plat)lib/(?=.)", "", member.filename)
            os.chmod(archive.extract(member, folder), 0o700 | (member.external_attr >> 16) & 0o77)


def main(own: Path) -> None:
    site, wheels, placed = own / "site", own / "wheels", own / "placed"
    # The trials of a proof build in one tree again and again.
    for earlier in placed.read_text().splitlines() if placed.exists() else []:
        Path(earlier).unlink(missing_ok=True)
    shutil.rmtree(own, ignore_errors=True)
    site.mkdir(parents=True)

    python = Path(sys.executable)
    if projects() and util.find_spec("pip") is None:
        python = own / "pip/bin/python"
        if failure := run(sys.executable, "-m", "venv", own / "pip"):
            sys.exit(f"building the package needs pip, and {sys.executable} has none\n{failure}")

    packages: dict[str, str] = {}
    failures = []
    for project in projects():
        print("Building", project.name, file=sys.stderr, flush=True)
        if failure := build(project, wheels, python):
            failures.append({"folder": str(project), "output": failure})
            continue
        unpack(next(wheels.glob("*.whl")), wheels / "files")
        folders = folders_of(project)
        for entry in sorted((wheels / "files").iterdir()):
            is_code = entry.name.isidentifier() or entry.suffix in (".py", ".so")
            source = source_folder(entry, folders) if is_code else None
            for file in files_of(entry):
                target = (source or site) / file
                if not target.exists():
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(entry.parent / file, target)
                    with placed.open("a") as listing:
                        print(target, file=listing)
            if is_code:
                packages[entry.name.partition(".")[0]] = str(source or site)
        shutil.rmtree(wheels)
    print(json.dumps({"site": str(site), "packages": packages, "failures": failures}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
