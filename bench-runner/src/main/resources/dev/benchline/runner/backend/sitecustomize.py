"""Python runs this at its start, because Benchline puts this folder first on PYTHONPATH."""

import os
import sys
from importlib.machinery import PathFinder

import benchline_imports

# The installation's own sitecustomize is hidden by this one, and may add to the path.
others = [folder for folder in sys.path if not os.path.exists(f"{folder}/benchline_imports.py")]
hidden = PathFinder.find_spec(__name__, others)
if hidden is not None and hidden.loader is not None:
    hidden.loader.exec_module(sys.modules[__name__])
benchline_imports.install()
