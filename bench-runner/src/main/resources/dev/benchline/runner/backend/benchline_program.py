"""Runs a benchmark's Python file as python would, but with seeded random generators.

BENCHLINE_OWN is a folder that the servers of one dataset on one side share during a job, and
BENCHLINE_SHARED one that all the job's servers share.
"""

import ast
import atexit
import importlib.util
import os
import random
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from benchline_runtime import Failure

MODULE = "benchmark"

SEEDERS: dict[str, Callable[[Any], object]] = {
    "numpy.random": lambda module: module.seed(0),
    "torch": lambda module: module.manual_seed(0),
}

# What running the file did to the environment.
variables_set: dict[str, str | None] = {}


def job_folder(variable: str) -> Path:
    """A server that another client has started gets a temporary one."""
    if variable not in os.environ:
        os.environ[variable] = tempfile.mkdtemp(prefix="benchline-")
        atexit.register(shutil.rmtree, os.environ[variable], ignore_errors=True)
    return Path(os.environ[variable])


def literal(text: str) -> Any:
    try:
        return ast.literal_eval(text.title() if text in ("true", "false") else text)
    except (ValueError, SyntaxError):
        return text


def with_parameters(path: str) -> ast.Module:
    """The file, with the values of a sweep in place of those that it gives its constants."""
    module = ast.parse(Path(path).read_bytes(), path)
    for setting in shlex.split(os.environ.get("BENCHLINE_PARAMETERS", "")):
        name, _, text = setting.partition("=")
        assignments = [
            statement
            for statement in module.body
            if isinstance(statement, ast.Assign | ast.AnnAssign)
            for target in getattr(statement, "targets", None) or [vars(statement)["target"]]
            if isinstance(target, ast.Name) and target.id == name
        ]
        if not assignments:
            raise Failure(f"the file has no constant to sweep. Add a line such as {setting}")
        for statement in assignments:
            statement.value = ast.copy_location(ast.Constant(literal(text)), statement)
    return module


def seed() -> None:
    random.seed(0)
    for name, seeder in SEEDERS.items():
        if name in sys.modules:
            seeder(sys.modules[name])


def share_compiled_code(jax: Any) -> None:
    """Later servers of this side load what the first has compiled, and so run the same kernels."""
    jax.config.update("jax_compilation_cache_dir", str(job_folder("BENCHLINE_OWN")))
    jax.config.update("jax_persistent_cache_enable_xla_caches", "none")
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)


@contextmanager
def keeping_random_state() -> Iterator[None]:
    """Importing JAX draws a number. A fork, which skips that import, must get the same data."""
    numpy_random = sys.modules.get("numpy.random")
    python_state, numpy_state = random.getstate(), numpy_random and numpy_random.get_state()
    yield
    random.setstate(python_state)
    if numpy_random:
        numpy_random.set_state(numpy_state)
    elif "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)


class ImportHook:
    """Calls a function on a module as soon as that has been imported."""

    def __init__(self, name: str, action: Callable[[Any], object]) -> None:
        self.name = name
        self.action = action
        self.is_searching = False

    def install(self) -> None:
        if self.name in sys.modules:
            self.action(sys.modules[self.name])
        else:
            sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self.name or self.is_searching:
            return None
        self.is_searching = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.is_searching = False
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                with nullcontext() if name == "numpy.random" else keeping_random_state():
                    execute(module)
                self.action(module)

            vars(spec.loader)["exec_module"] = execute_and_act
        return spec


def changes_since(before: Mapping[str, str]) -> dict[str, str | None]:
    names = sorted({*before, *os.environ})
    return {n: os.environ.get(n) for n in names if os.environ.get(n) != before.get(n)}


def run(path: str) -> None:
    sys.path.insert(0, os.path.dirname(path))
    spec = importlib.util.spec_from_file_location(MODULE, path)
    assert spec is not None
    module = sys.modules[MODULE] = importlib.util.module_from_spec(spec)
    random.seed(0)
    for name, action in {**SEEDERS, "jax": share_compiled_code}.items():
        ImportHook(name, action).install()
    before = dict(os.environ)
    try:
        exec(compile(with_parameters(path), path, "exec"), vars(module))
    finally:
        variables_set.update(changes_since(before))
