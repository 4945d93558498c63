"""Does what "python -m pytest" does, as a server that benchline_fork.py can start.

Usage: benchline_session.py session cpu [pytest's arguments]
Importing pytest is most of a process's start. Two forks of one parent also share their address
layout and hash seed, which would otherwise set them several percent apart.
"""

from __future__ import annotations

import importlib
import os
import sys

import benchline_imports

# A change may be lucky or unlucky under one hash seed, so a verdict rests on several.
FORKS_PER_PARENT = 6


def prepare_parent(_device: str, _options: list[str]) -> None:
    for plugin in importlib.import_module("_pytest.config").default_plugins:
        importlib.import_module(f"_pytest.{plugin}")
    importlib.import_module("pytest")


def main(words: list[str], *_: object) -> None:
    # Later processes start sooner with the first one's bytecode.
    sys.dont_write_bytecode = False
    sys.path[0] = os.getcwd()
    sys.argv[:] = ["pytest", *words[2:]]
    benchline_imports.install()
    status = importlib.import_module("pytest").main()
    sys.stdout.flush()
    os._exit(status)


if __name__ == "__main__":
    main(sys.argv[1:])
