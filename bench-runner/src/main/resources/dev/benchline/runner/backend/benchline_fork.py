"""Starts servers by forking one process that has imported their framework.

Usage: benchline_fork.py --parent FOLDER RUNTIME DEVICE
       benchline_fork.py FOLDER RUNTIME DEVICE FILE [OPTION...]
The second form is a proxy for benchline_server.py: it hands its streams and its view of the files
to a fork of the parent, and ends as that does. Both sides of a comparison share the parent, so its
address layout and its hash seed favour neither. The parent never touches a device, which a fork
could not use again.
"""

import contextlib
import functools
import gc
import importlib
import marshal
import mmap
import os
import select
import signal
import socket
import struct
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import benchline_imports

PAGE_BYTES = 4096
NAMESPACES = ("/proc/self/ns/user", "/proc/self/ns/mnt")
CAPABILITIES_VERSION_3 = 0x20080522


def address(folder: str) -> str:
    """An abstract one, since a path could be too long. It holds the id of the job."""
    return "\0benchline" + folder[-80:]


def is_own_user(connection: socket.socket) -> bool:
    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
    return bool(struct.unpack("3i", peer)[1] == os.getuid())


def server_of(runtime: str) -> str:
    return "benchline_session" if runtime == "session" else "benchline_server"


def exec_fresh_server(words: list[str]) -> NoReturn:
    server = os.path.join(os.path.dirname(__file__), f"{server_of(words[0])}.py")
    os.execv(sys.executable, [sys.executable, "-B", server, *words])


def stop_forking(folder: str, words: list[str]) -> NoReturn:
    """For both sides, so that they are started alike."""
    open(f"{folder}/unshared", "w").close()
    exec_fresh_server(words)


def run_proxy(folder: str, words: list[str]) -> NoReturn:
    connection = socket.socket(socket.AF_UNIX)
    if os.path.exists(f"{folder}/unshared") or connection.connect_ex(address(folder)):
        exec_fresh_server(words)
    if not is_own_user(connection):
        sys.exit("another user's process has taken the place of Benchline's")
    request = (words, dict(os.environ), os.getcwd(), sys.path, os.sched_getaffinity(0))
    socket.send_fds(
        connection, [b"+"], [0, 1, 2, *(os.open(name, os.O_RDONLY) for name in NAMESPACES)]
    )
    connection.sendall(marshal.dumps(request))
    status = int(connection.recv(16) or 1)
    if status < 0:
        os.kill(os.getpid(), -status)
    os._exit(status if status >= 0 else 128 - status)


def enter_view(namespaces: list[int]) -> bool:
    """Joining a user namespace gives every capability in it, which a program must not keep."""
    import ctypes

    libc = ctypes.CDLL(None)
    others = [
        (name, handle)
        for name, handle in zip(NAMESPACES, namespaces, strict=True)
        if not os.path.samestat(os.stat(name), os.fstat(handle))
    ]
    entered = all(libc.setns(handle, 0) == 0 for _, handle in others)
    if len(others) == len(NAMESPACES):
        libc.capset(struct.pack("Ii", CAPABILITIES_VERSION_3, 0), bytes(24))
    for handle in namespaces:
        os.close(handle)
    importlib.invalidate_caches()
    return entered


def loaded_from(name: str) -> str | None:
    return getattr(sys.modules[name].__dict__.get("__spec__"), "origin", None)


def version_on_disk(name: str) -> tuple[int, int] | None:
    try:
        status = os.stat(loaded_from(name) or "")
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def is_same_on_this_side(name: str) -> bool:
    loaded = loaded_from(name)
    found = benchline_imports.SideFinder().find_spec(name, None)
    if found is None or found.origin is None or loaded is None:
        return True
    return os.path.realpath(found.origin) == os.path.realpath(loaded)


def shuffle_memory() -> list[Any]:
    """Without this, each side's forks would all lay out their data in one way of their own."""
    sizes = struct.unpack("3H", os.urandom(6))
    return [
        mmap.mmap(-1, PAGE_BYTES * (1 + sizes[0] % 512)),
        bytearray(sizes[1]),
        [bytes(size % 512) for size in range(sizes[2] % 4096)],
    ]


def adopt(streams: list[int], variables: dict[str, str], working_folder: str) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(working_folder)


@contextlib.contextmanager
def restarting_if_variables_change(folder: str, words: list[str]) -> Iterator[None]:
    """The parent's imports have already read the variables, so a file that sets one cannot fork."""
    from benchline_program import variables_set

    variables, working_folder, streams = dict(os.environ), os.getcwd(), [os.dup(0), os.dup(1)]
    try:
        yield
    finally:
        # XLA reads its flags only when it starts a device.
        if variables_set.keys() - {"XLA_FLAGS"}:
            adopt(streams, variables, working_folder)
            stop_forking(folder, words)
        for stream in streams:
            os.close(stream)


def list_imports(folder: str, earlier: set[str], runtime: Any) -> None:
    """Names the installed modules that were imported since the fork, for the parent to import."""
    names = [
        name
        for name, module in list(sys.modules.items())
        if name not in earlier
        and benchline_imports.is_installed(str(getattr(module, "__dict__", {}).get("__file__")))
    ]
    if names and not runtime.has_touched_device():
        with open(f"{folder}/imports", "a", encoding="utf-8") as listing:
            print(*names, file=listing)


def serve(folder: str, streams: list[int], request: Any) -> NoReturn:
    words, variables, working_folder, path, processors = request
    packages = {name for name in sys.modules if "." not in name} - {"__main__", "sitecustomize"}
    versions = list(map(version_on_disk, packages))
    if not enter_view(streams[3:]):
        os.write(streams[2], b"the fork cannot enter its side's view\n")
        os._exit(1)
    adopt(streams[:3], variables, working_folder)
    os.sched_setaffinity(0, processors)
    sys.path[:] = path
    importlib.reload(benchline_imports)
    if versions != list(map(version_on_disk, packages)) or not all(
        map(is_same_on_this_side, packages)
    ):
        # The side has its own copy of what the parent imported.
        stop_forking(folder, words)
    _padding = shuffle_memory()
    importlib.import_module(server_of(words[0])).main(
        words,
        functools.partial(restarting_if_variables_change, folder, words),
        functools.partial(list_imports, folder, set(sys.modules)),
    )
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


def supervise(connection: socket.socket, folder: str, streams: list[int], request: Any) -> None:
    """Runs one server. It is killed if its proxy is, which in turn learns how it ended."""

    def become_server() -> None:
        connection.close()
        serve(folder, streams, request)

    def kill_with_proxy() -> None:
        connection.recv(1)
        os.kill(server, signal.SIGKILL)

    server = in_fork(become_server)
    for stream in streams:
        os.close(stream)
    threading.Thread(target=kill_with_proxy, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(server, 0)[1])
    connection.sendall(str(status).encode())


def preload_listed_imports(folder: str) -> None:
    """Servers list the installed modules that they could import without touching a device."""
    if os.path.exists(f"{folder}/imports"):
        with open(f"{folder}/imports", encoding="utf-8") as names:
            for name in names.read().split():
                try:
                    importlib.import_module(name)
                except Exception:
                    continue
        os.remove(f"{folder}/imports")


def renew_parent(listener: socket.socket, words: list[str]) -> NoReturn:
    """It waits for the next request, so that its start disturbs no measurement."""
    select.select([listener], [], [])
    listener.set_inheritable(True)
    os.execv(sys.executable, [sys.executable, "-B", __file__, *words, str(listener.fileno())])


def run_parent(folder: str, name: str, device: str, inherited: str = "") -> None:
    runtime = importlib.import_module(f"benchline_{name}")
    if server_of(name) == "benchline_server":
        importlib.import_module("benchline_server")
        importlib.import_module("benchline_protocol")
    if inherited:
        listener = socket.socket(fileno=int(inherited))
        listener.set_inheritable(False)
    else:
        listener = socket.create_server(address(folder), family=socket.AF_UNIX)
        print("%%% OK", flush=True)
        os.dup2(2, 1)
    for _ in range(getattr(runtime, "FORKS_PER_PARENT", sys.maxsize)):
        connection = listener.accept()[0]
        with connection:
            if is_own_user(connection):
                streams = socket.recv_fds(connection, 1, 3 + len(NAMESPACES))[1]
                with connection.makefile("rb") as file:
                    request = marshal.load(file)
                preload_listed_imports(folder)
                runtime.prepare_parent(device, request[0][3:])
                reap()
                # A fork's collector would otherwise copy every page that holds an object.
                gc.freeze()
                in_fork(functools.partial(supervise, connection, folder, streams, request))
                for stream in streams:
                    os.close(stream)
    renew_parent(listener, ["--parent", folder, name, device])


def reap() -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


if __name__ == "__main__":
    if sys.argv[1] == "--parent":
        run_parent(*sys.argv[2:])
    else:
        run_proxy(sys.argv[1], sys.argv[2:])
