"""Futhark's binary values as NumPy arrays."""

import math
import struct
from typing import Any, BinaryIO

import numpy as np
from benchline_runtime import Failure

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
