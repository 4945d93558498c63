"""The server for JAX, PyTorch and IREE benchmarks. It speaks Futhark's server protocol.

Usage: benchline_server.py RUNTIME DEVICE FILE [OPTION...]
RUNTIME is jax, torch or iree. With the option --describe, it prints the device's name and ends.
With --profile, "report" lists the kernels of the calls.

A benchmark may set variables that NumPy or its framework reads when imported. So it runs first,
and the modules that need those are imported afterwards.
"""

import importlib
import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import benchline_imports
import benchline_program
from benchline_runtime import Runtime, explain


def main(
    words: list[str],
    loading: Callable[[], AbstractContextManager[object]] = nullcontext,
    loaded: Callable[[Runtime], None] = lambda _: None,
) -> None:
    # The protocol moves to descriptors of its own, so that a benchmark may print and read at will.
    commands = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    name, device, path, *options = words
    benchline_imports.install()
    try:
        with loading():
            os.dup2(2, 1)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            if name != "iree" and "--describe" not in options:
                benchline_program.run(path)
        runtime: Runtime = importlib.import_module(f"benchline_{name}").start(device, options)
        if "--describe" in options:
            print(runtime.device_name(), file=replies, flush=True)
            return
        runtime.load(path)
        loaded(runtime)
    except Exception as error:
        if "--describe" in options:
            sys.exit(explain(error))
        print("%%% FAILURE", explain(error), "%%% OK", sep="\n", file=replies, flush=True)
        os._exit(1)
    from benchline_protocol import Server, serve

    serve(Server(runtime, "--profile" in options), commands, replies)
    sys.stdout.flush()
    # Tearing the interpreter down takes longer than a whole pair of measurements.
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1:])
