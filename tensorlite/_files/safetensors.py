"""Safetensors files, through the official package. It sees bytes only, so every dtype passes."""

import os
from collections.abc import Mapping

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


def read(path: PathLike) -> dict[str, Tensor]:
    """The tensors in a file, in the order of their names, each on a storage of its own."""
    require_extra("safetensors", "safetensors", "reading a safetensors file")
    import safetensors

    path = os.fspath(path)
    with open(path, "rb") as file:
        contents = file.read()
    try:
        entries = dict(safetensors.deserialize(contents))  # type: ignore[no-untyped-call]
        return {name: _tensor(name, **entries[name]) for name in sorted(entries)}
    except (safetensors.SafetensorError, RuntimeError) as error:
        hint = " (it is a zip archive: try torch.load)" if contents.startswith(b"PK\3\4") else ""
        raise RuntimeError(f"cannot read {path!r} as safetensors: {error}{hint}") from None


def _tensor(name: str, dtype: str, shape: list[int], data: bytearray) -> Tensor:
    if dtype not in _DTYPE_NAMES:
        raise RuntimeError(f"{name!r} has dtype {dtype}, which tensorlite cannot read")
    ours = dtype_named(_DTYPE_NAMES[dtype])
    stored = np.frombuffer(data, np.uint8)
    if dtype == "BOOL":
        stored = stored != 0
    elif dtype == "F4":  # two to a byte, the first in the low half
        stored = np.stack([stored & 0xF, stored >> 4], axis=-1).ravel()
    return Tensor._on(Storage(stored.view(ours._stored)), row_major(tuple(shape)), ours)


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
