"""What the Python server asks of JAX and IREE, and Futhark's binary values as NumPy arrays."""

import abc
import math
import struct
from typing import Any, BinaryIO

import numpy as np

# The type of a parameter that takes any array.
ANY = "any"

DTYPES: dict[str, Any] = {
    **{
        f"{kind}{bits}": np.dtype(f"<{kind}{bits // 8}")
        for kind in "iu"
        for bits in (8, 16, 32, 64)
    },
    **{f"f{bits}": np.dtype(f"<f{bits // 8}") for bits in (16, 32, 64)},
    "bool": np.dtype(bool),
}
NAMES = {dtype: name for name, dtype in DTYPES.items()}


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


class Runtime(abc.ABC):
    def __init__(self) -> None:
        # The memory and the figures of the latest call.
        self.report: dict[str, Any] = {"memory": {}}
        # What is known of the arguments.
        self.facts: dict[str, Any] = {}

    def has_touched_device(self) -> bool:
        """If not, a process that has imported the same modules can still be forked."""
        return True

    def build(self, expression: str) -> list[Any]:
        """The arguments that a "python input" stands for, on the device."""
        raise Failure("only a Python file can have a python input")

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
    def timed_call(self, entry: str, arguments: list[Any]) -> tuple[list[list[Any]], int]:
        """Gives the arrays of each output, and the nanoseconds until the device had finished."""

    @abc.abstractmethod
    def profile(self, entry: str, arguments: list[Any]) -> list[Event]:
        """Makes one more call, and gives its kernels; or a Failure, if there is no way to."""

    @abc.abstractmethod
    def to_host(self, array: Any) -> Any: ...


def element_name(array: Any) -> str:
    if array.dtype not in NAMES:
        raise Failure(f"a result of type {array.dtype} cannot be stored; convert it, as to float32")
    return NAMES[array.dtype]


def type_name(array: Any) -> str:
    return "[]" * int(array.ndim) + element_name(array)


def read_value(file: BinaryIO) -> Any:
    prefix = file.read(7)
    name = prefix[3:].decode("latin-1").strip()
    if prefix[:2] != b"b\x02" or name not in DTYPES:
        raise Failure(f"expected a binary value in {file.name}")
    shape = struct.unpack(f"<{prefix[2]}q", file.read(8 * prefix[2]))
    return np.fromfile(file, DTYPES[name], math.prod(shape)).reshape(shape)


def write_value(file: BinaryIO, array: Any) -> None:
    name = element_name(array).rjust(4).encode()
    file.write(struct.pack(f"<cBB4s{array.ndim}q", b"b", 2, array.ndim, name, *array.shape))
    np.ascontiguousarray(array).tofile(file)
