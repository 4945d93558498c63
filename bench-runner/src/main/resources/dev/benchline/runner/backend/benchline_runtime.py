"""What the Python server asks of JAX, PyTorch and IREE."""

import abc
import os
import re
import traceback
from typing import Any

from benchline_clock import Clock, Timing

# The type of a parameter that takes any array.
ANY = "any"


class Failure(Exception):
    """A command cannot be carried out, for a reason that needs no traceback."""


Event = dict[str, str | float]


def event(name: str, start_nanos: float, nanos: float, thread: str = "") -> Event:
    """One run of a kernel. Those that name the same thread may enclose one another."""
    times = {"start": start_nanos / 1000, "duration": nanos / 1000}
    return {
        "name": name,
        **times,
        "description": "",
        **({"thread": thread} if thread else {}),
    }


def padding_bytes() -> int:
    """Up to 4 MiB. The seeded generators would give every process the same amounts."""
    return 512 * (1 + int.from_bytes(os.urandom(2), "little") % 8192)


class Runtime(abc.ABC):
    def __init__(self) -> None:
        self.clock = Clock()
        # The memory and the figures of the latest call.
        self.report: dict[str, Any] = {"memory": {}}
        # What is known of the arguments. It goes into the report too.
        self.facts: dict[str, Any] = {}

    def has_touched_device(self) -> bool:
        """If not, a process that has imported the same modules can still be forked."""
        return True

    def build(self, expression: str) -> list[Any]:
        """The arguments that a "python input" stands for, on the device."""
        raise Failure("only a Python file can have a python input")

    def for_checking(self, arrays: list[Any]) -> list[Any]:
        """The arrays to store for a variable that holds these."""
        return arrays

    def poison(self) -> None:
        """Overwrites the memory that the next results may get, so that no answer is left in it."""
        return

    @abc.abstractmethod
    def relocated(self, arguments: list[Any]) -> list[Any]:
        """The latest call's arguments, with their arrays at new and random addresses."""

    @abc.abstractmethod
    def device_name(self) -> str: ...

    @abc.abstractmethod
    def load(self, path: str) -> None: ...

    @abc.abstractmethod
    def entry_points(self) -> list[str]: ...

    @abc.abstractmethod
    def inputs(self, entry: str) -> list[str]: ...

    @abc.abstractmethod
    def outputs(self, entry: str) -> list[str]: ...

    @abc.abstractmethod
    def to_device(self, entry: str, arguments: list[Any]) -> list[Any]:
        """Transfers those of the arguments that are not there yet."""

    @abc.abstractmethod
    def timed_call(self, entry: str, arguments: list[Any]) -> tuple[list[list[Any]], Timing]:
        """Gives the arrays of each output, and the time until the device had finished."""

    @abc.abstractmethod
    def profile(self, entry: str, arguments: list[Any]) -> list[Event]:
        """Makes one more call, and gives its kernels; or a Failure, if there is no way to."""

    @abc.abstractmethod
    def to_host(self, array: Any) -> Any: ...


def explain(error: Exception) -> str:
    """The traceback, from the first frame that is the user's."""
    if isinstance(error, Failure):
        return str(error)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not re.search(r"benchline_\w+\.py$|site-packages|^<frozen", frame.filename)
    ]
    lines = traceback.format_list(frames) + traceback.format_exception_only(error)
    return "".join(lines).rstrip()
