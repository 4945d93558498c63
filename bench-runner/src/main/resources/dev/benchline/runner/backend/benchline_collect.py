"""Tells which benchmarks pytest has collected, and which it has left out."""

from __future__ import annotations

import inspect
import re
from pathlib import Path
from typing import Any

import pytest


def is_benchmark(item: pytest.Item) -> bool:
    return "benchmark" in getattr(item, "fixturenames", ())


def benchmark_fixtures(session: pytest.Session) -> set[str]:
    """The fixture of pytest-benchmark, and those of conftest.py files and plug-ins that use it."""
    parameters = [
        (name, inspect.signature(function).parameters)
        for plugin in filter(inspect.ismodule, session.config.pluginmanager.get_plugins())
        for name, value in list(vars(plugin).items())
        if inspect.isfunction(function := inspect.getattr_static(value, "__wrapped__", None))
    ]
    names = {"benchmark"}
    while users := {name for name, used in parameters if names.intersection(used)} - names:
        names |= users
    return names


def mentions(path: Path, names: set[str]) -> bool:
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b".encode())
    files = path.rglob("*.py") if path.is_dir() else [path]
    return any(file.is_file() and pattern.search(file.read_bytes()) for file in files)


class Collection:
    def __init__(self) -> None:
        self.paths: dict[str, Path] = {}
        self.unusable: list[pytest.CollectReport] = []
        self.deselected: list[pytest.Item] = []

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self.paths[collector.nodeid] = collector.path

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.unusable.append(report)

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        self.deselected.extend(filter(is_benchmark, items))

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        """An exit ends the whole session, and is not the error of one file."""
        if (
            call.when == "collect"
            and call.excinfo
            and call.excinfo.errisinstance(pytest.exit.Exception)
        ):
            raise call.excinfo.value

    def listing(self, session: pytest.Session) -> dict[str, Any]:
        def described(name: str, path: Path) -> dict[str, Any]:
            start = session.config.invocation_params.dir
            own = path.is_relative_to(start)
            return {"name": name, "path": f"./{path.relative_to(start)}" if own else str(path)}

        fixtures = benchmark_fixtures(session)
        return {
            "root": str(session.config.rootpath),
            "benchmarks": [
                described(item.nodeid, item.path) for item in filter(is_benchmark, session.items)
            ],
            "deselected": [described(item.nodeid, item.path) for item in self.deselected],
            "uncollected": [
                {
                    **described(report.nodeid, self.paths[report.nodeid]),
                    "failed": report.failed,
                    "usesFixture": mentions(self.paths[report.nodeid], fixtures),
                    "reason": report.longrepr[2]
                    if isinstance(report.longrepr, tuple)
                    else report.longreprtext,
                }
                for report in self.unusable
            ],
        }
