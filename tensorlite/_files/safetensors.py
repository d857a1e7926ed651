"""Safetensors files: a length, a header in JSON, and then each tensor's bytes.

We read them ourselves, because the official package holds a second copy of the whole file, and a
browser may not have it. Writing goes through that package. It sees bytes only, so any dtype passes.
"""

import json
import math
import os
from collections.abc import Mapping
from io import BufferedReader
from typing import NamedTuple

import numpy as np

from .._core.devices import CPU, move
from .._core.dtypes import dtype_named, float4_e2m1fn
from .._core.layout import row_major
from .._core.naming import require_extra
from .._core.storage import Storage
from .._tensor import Tensor
from .atomic import PathLike, replacing

# What a file calls each dtype, and what we and the package call it.
_DTYPE_NAMES = {
    "BOOL": "bool", "U8": "uint8", "U32": "uint32", "I8": "int8", "I16": "int16", "I32": "int32",
    "U16": "uint16", "U64": "uint64",
    "I64": "int64", "F16": "float16", "BF16": "bfloat16", "F32": "float32", "F64": "float64",
    "F8_E4M3": "float8_e4m3fn", "F8_E5M2": "float8_e5m2", "F8_E8M0": "float8_e8m0fnu",
    "F4": "float4_e2m1fn",
}  # fmt: skip
_SIX_BIT_NAMES = {"F6_E2M3": "float6_e2m3fn", "F6_E3M2": "float6_e3m2fn"}  # PyTorch has neither
_READABLE = _DTYPE_NAMES | _SIX_BIT_NAMES
_PACKED_BITS = {"F4": 4, "F6_E2M3": 6, "F6_E3M2": 6}
_LONGEST_HEADER = 100_000_000  # the format's own limit, in bytes
_OTHER_FILES = {
    b"PK\3\4": "it is a zip archive: try torch.load",
    b"vers": "it is a Git LFS pointer: fetch the real file with `git lfs pull`",
}


def read(path: PathLike, *, six_bit_floats: bool = False) -> dict[str, Tensor]:
    """The tensors in a file, in the order of their names, each read straight into its storage."""
    path = os.fspath(path)
    with open(path, "rb") as file:
        try:
            entries = _read_header(file)
            for entry in entries:
                if entry.dtype in _SIX_BIT_NAMES and not six_bit_floats:
                    raise ValueError(
                        f"{entry.name!r} has dtype {entry.dtype}, which only "
                        "tensorlite.candle.safetensors can read"
                    )
            tensors = {entry.name: _read_tensor(file, entry) for entry in entries}
        except (ValueError, RuntimeError) as error:
            raise RuntimeError(f"cannot read {path!r} as safetensors: {error}") from None
    return dict(sorted(tensors.items()))


class _Entry(NamedTuple):
    start: int
    stop: int
    name: str
    dtype: str
    shape: tuple[int, ...]


def _read_header(file: BufferedReader) -> list[_Entry]:
    """The entries in the order of their bytes, which must fill the rest of the file exactly."""
    opening, size = file.read(8), os.fstat(file.fileno()).st_size
    length = int.from_bytes(opening, "little")
    if len(opening) < 8 or length > min(size - 8, _LONGEST_HEADER):
        raise ValueError(_OTHER_FILES.get(opening[:4], "its header is missing or cut short"))
    try:
        header = json.loads(file.read(length).decode("utf-8"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"its header is not JSON ({error})") from None
    if not isinstance(header, dict):
        raise ValueError("its header is not a JSON object")
    entries = sorted(
        _entry(name, facts) for name, facts in header.items() if name != "__metadata__"
    )
    edges = [0, *[entry.stop for entry in entries]]
    if edges != [*[entry.start for entry in entries], size - 8 - length]:
        raise ValueError("it is truncated or corrupt: its tensors do not fill it exactly")
    return entries


def _entry(name: str, facts: object) -> _Entry:
    match facts:
        case {"dtype": str(dtype), "shape": list(shape), "data_offsets": [start, stop]}:
            if all(type(count) is int and count >= 0 for count in (*shape, start, stop)):
                if dtype not in _READABLE:
                    raise ValueError(f"{name!r} has dtype {dtype}, which tensorlite cannot read")
                bits = _PACKED_BITS.get(dtype) or 8 * dtype_named(_READABLE[dtype]).itemsize
                if math.prod(shape) * bits == 8 * (stop - start):
                    return _Entry(start, stop, name, dtype, tuple(shape))
    raise ValueError(f"it is corrupt: the shape, dtype and offsets of {name!r} do not agree")


def _read_tensor(file: BufferedReader, entry: _Entry) -> Tensor:
    stored = np.empty(entry.stop - entry.start, np.uint8)
    if file.readinto(stored.data) != len(stored):
        raise ValueError(f"it ends in the middle of {entry.name!r}")
    if entry.dtype == "BOOL":
        stored = stored != 0
    elif entry.dtype == "F4":  # two to a byte, the first in the low half
        stored = np.stack([stored & 0xF, stored >> 4], axis=-1).ravel()
    elif entry.dtype in _SIX_BIT_NAMES:
        stored = unpack_bits(stored, 6, math.prod(entry.shape))
    dtype = dtype_named(_READABLE[entry.dtype])
    return Tensor._on(Storage(stored.view(dtype._stored)), row_major(entry.shape), dtype)


def unpack_bits(packed: np.ndarray, bits: int, count: int) -> np.ndarray:
    """A byte for each of `count` elements that take fewer bits than that, lowest bits first."""
    digits = np.unpackbits(packed, count=count * bits, bitorder="little").reshape(count, bits)
    return np.packbits(digits, axis=1, bitorder="little").reshape(count)


def write(
    tensors: Mapping[str, Tensor], path: PathLike, metadata: dict[str, str] | None = None
) -> None:
    """Replace the file at `path`. The format has no strides, so each tensor is stored packed."""
    require_extra("safetensors", "safetensors", "writing a safetensors file")
    import safetensors

    path = os.fspath(path)
    try:
        _check(tensors, metadata)
        # A spec holds only an address, so the arrays must outlive the call.
        arrays = {name: _packed(tensor) for name, tensor in tensors.items()}
        specs = {
            name: safetensors.TensorSpec(
                dtype=tensors[name]._dtype._name + "_x2" * (tensors[name]._dtype is float4_e2m1fn),
                shape=list(array.shape),
                data_ptr=array.ctypes.data,
                data_len=array.nbytes,
            )
            for name, array in arrays.items()
        }
        contents = safetensors.serialize(specs, metadata or None)
    except (safetensors.SafetensorError, ValueError) as error:
        raise ValueError(f"cannot write {path!r} as safetensors: {error}") from None
    with replacing(path) as file:
        file.write(contents)


def _check(tensors: Mapping[str, Tensor], metadata: dict[str, str] | None) -> None:
    if not isinstance(tensors, Mapping):
        raise ValueError(f"expected a dict of tensors, not {type(tensors).__name__}")
    for name, tensor in tensors.items():
        if not isinstance(name, str) or name == "__metadata__":
            raise ValueError(f"{name!r} cannot be a tensor's name")
        if not isinstance(tensor, Tensor):
            raise ValueError(f"{name!r} is {type(tensor).__name__}, not a tensor")
        if tensor._dtype._name not in _DTYPE_NAMES.values():
            raise ValueError(f"{name!r} has dtype {tensor._dtype}, which cannot be stored")
        if tensor._dtype is float4_e2m1fn and (not tensor._shape or tensor._shape[-1] % 2):
            raise ValueError(f"{name!r} is stored two to a byte, so its last size must be even")
    if metadata is not None and not (
        isinstance(metadata, dict)
        and all(isinstance(text, str) for pair in metadata.items() for text in pair)
    ):
        raise ValueError(f"metadata must be a dict from strings to strings, not {metadata!r}")


def _packed(tensor: Tensor) -> np.ndarray:
    array = move(tensor._array, CPU)
    if tensor._dtype is float4_e2m1fn:
        array = array[..., ::2] | array[..., 1::2] << 4
    return np.asarray(array, order="C")
