"""Makes a Python process import the modules of its own side of a comparison.

BENCHLINE_SIDE holds the side's files, and BENCHLINE_ORIGIN is the user's working tree, to which
PYTHONPATH or an editable install may point. In a private view they are the same folder.
BENCHLINE_MODULES lists the folders whose packages win over installed ones. BENCHLINE_PACKAGES
lists NAME=FOLDER for those that the side has built. Every timed Python command loads this, so it
imports very little.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

SIDE = os.environ.get("BENCHLINE_SIDE", "")
ORIGIN = os.environ.get("BENCHLINE_ORIGIN", "")
BUILD = os.environ.get("BENCHLINE_BUILD", "")
FOLDERS = os.environ.get("BENCHLINE_MODULES", "").split(os.pathsep)
PACKAGES = dict(
    entry.split("=", 1)
    for entry in os.environ.get("BENCHLINE_PACKAGES", "").split(os.pathsep)
    if entry
)
VIEW_MADE = float(os.environ.get("BENCHLINE_VIEW_MADE", "inf")) / 1000
# Where compilers write modules of their own.
GENERATED = [os.environ.get(name, "") for name in ("BENCHLINE_OWN", "TORCHINDUCTOR_CACHE_DIR")]
STANDARD = getattr(sys, "stdlib_module_names", ())


def is_in(path: str, folder: str) -> bool:
    return bool(folder) and (path + os.sep).startswith(folder + os.sep)


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


def is_own(path: str) -> bool:
    """That includes what the side's build has installed, in its own tree or its own view."""
    real = os.path.realpath(path)
    if is_installed(real) and os.path.exists(real) and os.stat(real).st_ctime >= VIEW_MADE:
        return True
    return is_in(real, BUILD) or (is_in(real, SIDE) and not (SIDE == ORIGIN and is_installed(real)))


def is_from_working_tree(path: str) -> bool:
    """Whether it is a file of the working tree, where this side has other files."""
    real = os.path.realpath(path)
    return (
        is_in(real, ORIGIN)
        and not (is_own(real) or is_installed(real))
        and not any(
            is_in(real, folder) for folder in (os.path.dirname(__file__), sys.base_prefix + "/lib")
        )
        and os.path.realpath(counterpart(real)) != real
    )


def counterpart(path: str) -> str:
    return os.path.normpath(os.path.join(SIDE, os.path.relpath(os.path.realpath(path), ORIGIN)))


def on_this_side(folders: Sequence[str]) -> list[str]:
    return [counterpart(folder) if is_from_working_tree(folder) else folder for folder in folders]


def installed_from_project(folder: str, name: str) -> Iterator[str]:
    """The side's counterpart of the project that pip installed this package from (PEP 610)."""
    for entry in os.listdir(folder):
        record = os.path.join(folder, entry, "direct_url.json")
        if entry.endswith(".dist-info") and os.path.exists(record):
            import json
            from urllib.parse import unquote, urlparse

            with open(record, encoding="utf-8") as file:
                source = unquote(urlparse(json.load(file)["url"]).path)
            if os.path.isdir(source) and is_in(os.path.realpath(source), ORIGIN):
                with open(os.path.join(folder, entry, "RECORD"), encoding="utf-8") as file:
                    if any(line.startswith((name + "/", name + ".")) for line in file):
                        yield counterpart(source)


def in_project(name: str, installed: str) -> ModuleSpec | None:
    """Finds the source of a package that was installed from the project, whatever its layout."""
    folder = installed[: installed.rindex("-packages") + len("-packages")]
    for project in installed_from_project(folder, name):
        places = (
            [
                project,
                *sorted(entry.path for entry in os.scandir(project) if entry.is_dir()),
            ]
            if os.path.isdir(project)
            else []
        )
        spec = PathFinder.find_spec(
            name, [place for place in places if os.path.basename(place) != "build"]
        )
        if spec is None:
            raise ImportError(
                f"{name} was installed from the working tree, and this side has no source of it."
                ' Build it on each side, as with "generate" in benchline.toml',
                name=name,
            )
        return spec
    return None


class SideFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in STANDARD:
            return None
        if name.partition(".")[0] in PACKAGES:
            # The finder of an editable install would give what the user has built.
            built = PathFinder.find_spec(name, [PACKAGES[name]] if path is None else path)
            if built is not None and built.has_location:
                return built
        others = [
            finder
            for finder in sys.meta_path
            if finder is not self and hasattr(finder, "find_spec")
        ]
        found = next(
            filter(None, (finder.find_spec(name, path, target) for finder in others)),
            None,
        )
        file = found.origin if found is not None and found.has_location else None
        if file is not None and is_from_working_tree(file):
            return self.moved_module(name, file)
        if path is None and not (file is not None and is_own(file)):
            return self.top_level(name, found, file)
        return found

    def moved_module(self, name: str, file: str) -> ModuleSpec:
        from importlib.util import spec_from_file_location

        own = counterpart(file)
        spec = spec_from_file_location(name, own) if os.path.exists(own) else None
        if spec is None:
            raise ModuleNotFoundError(
                f"No module named {name!r} on this side: only the working tree has {file}",
                name=name,
            )
        return spec

    def top_level(self, name: str, found: ModuleSpec | None, file: str | None) -> ModuleSpec | None:
        own = PathFinder.find_spec(name, FOLDERS)
        if found is None or (own is not None and own.has_location):
            return own
        if file is not None:
            return (in_project(name, file) if is_installed(file) else None) or found
        if found.submodule_search_locations is not None:
            # A namespace package, whose own portions go first.
            portions = list(own.submodule_search_locations or []) if own else []
            known = list(found.submodule_search_locations)
            if portions or on_this_side(known) != known:
                found.submodule_search_locations = list(
                    dict.fromkeys(portions + on_this_side(known))
                )
        return found


def install() -> None:
    if SIDE and not any(isinstance(finder, SideFinder) for finder in sys.meta_path):
        sys.path[:] = on_this_side(sys.path)
        sys.meta_path.insert(0, SideFinder())


def own_modules() -> list[str]:
    """The side's files that have been imported. Fails if any module came from the working tree."""
    files = {
        getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())
    }
    paths = sorted(
        file
        for file in files
        if isinstance(file, str) and os.path.isabs(file) and not is_installed(file)
        if not any(is_in(file, folder) for folder in GENERATED)
    )
    for path in filter(is_from_working_tree, paths):
        raise ImportError(f"this side loaded {path} from the working tree, and not its own copy")
    return [os.path.relpath(path, SIDE) for path in paths if is_own(path)]
