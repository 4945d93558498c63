"""Starts servers by forking one process that has imported their framework.

Usage: benchline_fork.py --parent FOLDER RUNTIME DEVICE
       benchline_fork.py FOLDER RUNTIME DEVICE FILE [OPTION...]
The second form stands in for benchline_server.py: it hands its streams to a fork of the parent,
and ends as that does. Both sides of a comparison share the parent, so its address layout and its
hash seed favour neither. The parent never touches a device, which a fork could not use again.
"""

import contextlib
import functools
import importlib
import marshal
import mmap
import os
import signal
import socket
import struct
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import benchline_imports

PAGE_BYTES = 4096


def address(folder: str) -> str:
    """An abstract one, since a path could be too long. It holds the id of the job."""
    return "\0benchline" + folder[-80:]


def is_own_user(connection: socket.socket) -> bool:
    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
    return bool(struct.unpack("3i", peer)[1] == os.getuid())


def start_afresh(words: list[str]) -> NoReturn:
    server = os.path.join(os.path.dirname(__file__), "benchline_server.py")
    os.execv(sys.executable, [sys.executable, "-B", server, *words])


def stand_in(folder: str, words: list[str]) -> NoReturn:
    connection = socket.socket(socket.AF_UNIX)
    if os.path.exists(f"{folder}/unshared") or connection.connect_ex(address(folder)):
        start_afresh(words)
    if not is_own_user(connection):
        sys.exit("another user's process has taken the place of Benchline's")
    request = (words, dict(os.environ), os.getcwd(), sys.path, os.sched_getaffinity(0))
    socket.send_fds(connection, [b"+"], [0, 1, 2])
    connection.sendall(marshal.dumps(request))
    status = int(connection.recv(16) or 1)
    if status < 0:
        os.kill(os.getpid(), -status)
    os._exit(status if status >= 0 else 128 - status)


def is_as_this_side_imports(name: str) -> bool:
    loaded = getattr(sys.modules[name].__dict__.get("__spec__"), "origin", None)
    found = benchline_imports.SideFinder().find_spec(name, None)
    return found is None or loaded is None or found.origin in (None, loaded)


def shuffle_memory() -> list[Any]:
    """Without this, each side's forks would all lay out their data in one way of their own."""
    sizes = struct.unpack("3H", os.urandom(6))
    return [
        mmap.mmap(-1, PAGE_BYTES * (1 + sizes[0] % 512)),
        bytearray(sizes[1]),
        [bytes(size % 512) for size in range(sizes[2] % 4096)],
    ]


def serve(folder: str, streams: list[int], request: Any) -> NoReturn:
    words, variables, working_folder, path, processors = request
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(working_folder)
    os.sched_setaffinity(0, processors)
    sys.path[:] = path
    importlib.reload(benchline_imports)
    packages = {name for name in sys.modules if "." not in name} - {
        "__main__",
        "sitecustomize",
    }
    if not all(map(is_as_this_side_imports, packages)):
        # The side has its own copy of what the parent imported. From now on neither side forks.
        open(f"{folder}/unshared", "w").close()
        start_afresh(words)
    _padding = shuffle_memory()
    importlib.import_module("benchline_server").main(words, f"{folder}/imports")
    os._exit(0)


def in_fork(work: Callable[[], object]) -> int:
    """The fork never returns to its parent's code."""
    if process := os.fork():
        return process
    try:
        work()
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


def look_after(connection: socket.socket, folder: str, streams: list[int], request: Any) -> None:
    """Runs one server. It is killed if its stand-in is, which in turn learns how it ended."""

    def become_server() -> None:
        connection.close()
        serve(folder, streams, request)

    def kill_when_alone() -> None:
        connection.recv(1)
        os.kill(server, signal.SIGKILL)

    server = in_fork(become_server)
    for stream in streams:
        os.close(stream)
    threading.Thread(target=kill_when_alone, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(server, 0)[1])
    connection.sendall(str(status).encode())


def import_what_servers_did(folder: str) -> None:
    """Servers list the installed modules that they could import without touching a device."""
    if os.path.exists(f"{folder}/imports"):
        with open(f"{folder}/imports", encoding="utf-8") as names:
            for name in names.read().split():
                try:
                    importlib.import_module(name)
                except Exception:
                    continue
        os.remove(f"{folder}/imports")


def be_parent(folder: str, name: str, device: str) -> None:
    runtime = importlib.import_module(f"benchline_{name}")
    importlib.import_module("benchline_server")
    listener = socket.create_server(address(folder), family=socket.AF_UNIX)
    print("%%% OK", flush=True)
    os.dup2(2, 1)
    while True:
        connection = listener.accept()[0]
        with connection:
            if is_own_user(connection):
                streams = socket.recv_fds(connection, 1, 3)[1]
                with connection.makefile("rb") as file:
                    request = marshal.load(file)
                import_what_servers_did(folder)
                runtime.prepare_parent(device, request[0][3:])
                reap()
                in_fork(functools.partial(look_after, connection, folder, streams, request))
                for stream in streams:
                    os.close(stream)


def reap() -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


if __name__ == "__main__":
    if sys.argv[1] == "--parent":
        be_parent(*sys.argv[2:])
    else:
        stand_in(sys.argv[1], sys.argv[2:])
