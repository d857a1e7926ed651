"""`.npy`, `.npz`, safetensors and raw bytes. Nothing here ever unpickles."""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING

import numpy as np

from .._core import dtypes
from .._core.devices import CPU, move
from .._core.shape import check_shape
from .._files import safetensors
from .._files.atomic import PathLike, replacing
from .._tensor import Tensor as Core
from ._dtype import FROM_CORE
from ._errors import CompileError, Error, in_file, wrong_type
from ._operands import check_computable, core_of

if TYPE_CHECKING:
    from ._tensor import Tensor

_NPY_MAGIC, _ZIP_MAGIC = b"\x93NUMPY", b"PK"


@contextlib.contextmanager
def blaming(op: str, path: PathLike) -> Iterator[None]:
    """Turn what goes wrong with a file into an `Error` that names the file and the cause."""
    if not isinstance(path, (str, os.PathLike)):
        raise wrong_type(op, "a path", path)
    try:
        yield
    except OSError as error:
        cause = f"{error.strerror} (os error {error.errno})" if error.errno else error
        raise in_file(os.fspath(path), cause) from None
    except _BadArrayFileError as error:
        raise in_file(os.fspath(path), f"npy/npz error {error}") from None


class _BadArrayFileError(Exception):
    """Why a `.npy` or `.npz` file cannot be read."""


def _read_array(file: IO[bytes]) -> Core:
    magic = file.read(len(_NPY_MAGIC))
    if magic != _NPY_MAGIC:
        hint = " but a zip archive, so try read_npz" if magic.startswith(_ZIP_MAGIC) else ""
        raise _BadArrayFileError(f"magic string mismatch: this is not a .npy file{hint}")
    shape, is_fortran, stored = _read_header(file)
    if is_fortran:
        raise _BadArrayFileError("fortran order not supported: save np.ascontiguousarray(array)")
    dtype = dtypes.uint8 if stored == np.bool_ else dtypes.FROM_NUMPY.get(stored)
    if dtype is None or dtype not in FROM_CORE:
        hint = ": it holds pickled objects, which are never loaded" if stored.hasobject else ""
        raise _BadArrayFileError(f"unrecognized descr {stored.str}{hint}")
    # Reading what is there, and not what the header claims, keeps a bad header from allocating.
    data, count = file.read(), math.prod(shape)
    if len(data) < count * dtype.itemsize:
        raise _BadArrayFileError(
            f"truncated: shape {list(shape)} needs {count * dtype.itemsize} bytes, "
            f"but {len(data)} are left"
        )
    return Core._new(np.frombuffer(data, dtype._stored, count).reshape(shape).copy(), dtype)


def _read_header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    from tokenize import TokenError

    from numpy.lib import format as npy

    readers = {b"\1\0": npy.read_array_header_1_0, b"\2\0": npy.read_array_header_2_0}
    version = file.read(2)
    if version not in readers:
        raise _BadArrayFileError(f"truncated, or of an unsupported version {list(version)}")
    try:
        header = readers[version](file)
        check_shape(header[0])
    except (ValueError, TypeError, SyntaxError, TokenError, RuntimeError) as error:
        raise _BadArrayFileError(f"truncated or damaged header: {error}") from None
    return header


def read_npy(path: PathLike) -> Core:
    with blaming("read_npy", path), open(path, "rb") as file:
        return _read_array(file)


def read_npz(path: PathLike, names: Sequence[str] | None) -> list[tuple[str, Core]]:
    """The arrays with these names, or all of them."""
    import zipfile
    import zlib

    with blaming("read_npz", path):
        try:
            with zipfile.ZipFile(path) as archive:
                entries = {entry.removesuffix(".npy"): entry for entry in archive.namelist()}
                found = []
                for name in entries if names is None else names:
                    if name not in entries:
                        raise _BadArrayFileError(f"no array for {name}, only for {list(entries)}")
                    with archive.open(entries[name]) as file:
                        found.append((name, _read_array(file)))
                return found
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise _BadArrayFileError(f"truncated, damaged or not an npz archive: {error}") from None


def _on_host(core: Core) -> np.ndarray:
    return np.asarray(move(core._array, CPU), order="C")


def _as_npy_array(op: str, tensor: object) -> np.ndarray:
    core = core_of(op, tensor)
    if core._dtype not in dtypes.FROM_NUMPY.values():
        raise Error(f"npy/npz error {FROM_CORE[core._dtype].as_str()} is not supported")
    return _on_host(core)


def write_npy(t: Tensor, path: PathLike) -> None:
    """Save the tensor as a `.npy` file at exactly this path."""
    array = _as_npy_array("write_npy", t)
    with blaming("write_npy", path), replacing(path) as file:
        np.save(file, array, allow_pickle=False)


def write_npz(pairs: Sequence[tuple[str, Tensor]], path: PathLike) -> None:
    """Save `(name, tensor)` pairs as a `.npz` file at exactly this path."""
    import zipfile

    if not isinstance(pairs, (list, tuple)) or not all(
        isinstance(pair, (list, tuple)) and len(pair) == 2 and isinstance(pair[0], str)
        for pair in pairs
    ):
        raise CompileError("write_npz: expected a list of (name, tensor) pairs")
    arrays = {name: _as_npy_array("write_npz", tensor) for name, tensor in pairs}
    if len(arrays) < len(pairs):
        raise Error(f"write_npz: a name is used twice in {[name for name, _ in pairs]}")
    with blaming("write_npz", path), replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.save(entry, array, allow_pickle=False)


def write_safetensors(tensors: Mapping[str, Tensor], path: PathLike) -> None:
    if not isinstance(tensors, Mapping):
        raise wrong_type("save", "a dict from names to tensors", tensors)
    cores = {name: core_of("save", tensor) for name, tensor in tensors.items()}
    with blaming("save", path):
        try:
            safetensors.write(cores, path)
        except ValueError as error:
            raise Error(str(error)) from None


def save_safetensors(t: Tensor, name: str, path: PathLike) -> None:
    """Save the tensor under `name`, as the only one in a safetensors file."""
    write_safetensors({name: t}, path)


def write_bytes(t: Tensor, f: IO[bytes]) -> None:
    """Write the elements to a binary file, little-endian and in row-major order."""
    if not hasattr(f, "write"):
        raise wrong_type("write_bytes", "a file that is open for writing bytes", f)
    check_computable("write_bytes", t._core._dtype)
    array = _on_host(t._core)
    f.write(array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes())
