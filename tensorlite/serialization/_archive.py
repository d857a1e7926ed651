"""The zip archive. In one folder of any name it holds `data.pkl`, and `data/<key>` per storage."""

from __future__ import annotations

import io
import sys
import zipfile
import zlib
from collections.abc import Mapping
from typing import IO, cast

import numpy as np

_CHUNK = 1 << 20
_ALIGNMENT = 64
_PADDING_TAG = b"FB"  # the extra field that PyTorch pads with
_LARGE_RECORD = 1 << 30  # from here on, a header has room for 64-bit sizes
# The most bytes that one byte in the file can stand for.
_EXPANSION = {zipfile.ZIP_STORED: 1, zipfile.ZIP_DEFLATED: 1032}
# All the ways in which `zipfile` reports nonsense.
_ZIP_ERRORS = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError,
)  # fmt: skip
_LEGACY_MAGIC = (0x1950A86A20F9469CFC6C).to_bytes(10, "little")


class UnreadableError(Exception):
    """Why a file cannot be loaded. `load` reports it, with the file's name."""


class _Onward:
    """Hides `seek` from `zipfile`: a gzip file, or one opened to append, cannot go back."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.written = 0

    def write(self, data: bytes) -> int:
        self._file.write(data)
        self.written += len(data)
        return len(data)

    def flush(self) -> None:
        if hasattr(self._file, "flush"):
            self._file.flush()


def write_archive(file: IO[bytes], pickled: bytes, storages: Mapping[str, np.ndarray]) -> None:
    """Write the pickle and each storage's bytes. The same contents always give the same file."""
    records: dict[str, bytes | memoryview] = {
        "data.pkl": pickled,
        "byteorder": sys.byteorder.encode(),
        **{f"data/{key}": stored.data for key, stored in storages.items()},
        "version": b"3\n",
    }
    stream = _Onward(file)
    with zipfile.ZipFile(cast("IO[bytes]", stream), "w") as archive:
        for name, contents in records.items():
            entry = zipfile.ZipInfo(f"archive/{name}")
            entry.file_size, is_large = len(contents), len(contents) >= _LARGE_RECORD
            _align(entry, stream.written, is_large)
            with archive.open(entry, "w", force_zip64=is_large) as record:
                record.write(contents)


def _align(entry: zipfile.ZipInfo, position: int, is_large: bool) -> None:
    """Pad a header at `position`, so that the record after it can be mapped into memory."""
    entry.CRC, entry.extra = 0, _PADDING_TAG + bytes(2)
    padding = -(position + len(entry.FileHeader(is_large))) % _ALIGNMENT
    entry.extra = _PADDING_TAG + padding.to_bytes(2, "little") + bytes(padding)


class Archive:
    """An archive to read, from the file's position on. It never allocates on a size's say-so."""

    def __init__(self, file: IO[bytes]) -> None:
        start = file.tell()
        _check_opening(file.read(32), start)
        length = file.seek(0, io.SEEK_END) - start
        try:
            self._zip = zipfile.ZipFile(file)
        except _ZIP_ERRORS as error:
            raise UnreadableError(f"it is truncated or corrupt ({error})") from None
        entries = self._zip.infolist()
        if sum(entry.compress_size for entry in entries) > length:
            raise UnreadableError("it is corrupt: it claims more bytes than it has")
        if min((entry.header_offset for entry in entries), default=None) != start:
            raise UnreadableError("it is corrupt, or holds several archives end to end")
        if not any(entry.CRC for entry in entries):  # it was saved with checksums switched off
            for entry in entries:
                del entry.CRC  # `zipfile` then checks none
        self._entries = {entry.filename: entry for entry in entries}
        folders = [
            name.removesuffix("data.pkl") for name in self._entries if name.endswith("/data.pkl")
        ]
        if not folders:
            raise UnreadableError("it is a zip archive, but not one from torch.save: no data.pkl")
        self._folder = min(folders, key=len)
        if self._has("constants.pkl"):
            raise UnreadableError("it is a TorchScript program, and tensorlite lacks torch.jit")
        order = self.read("byteorder").tobytes() if self._has("byteorder") else b"little"
        if order not in (b"little", b"big"):
            raise UnreadableError(f"it has an unknown byte order, {order[:20]!r}")
        self.is_byteswapped = order.decode() != sys.byteorder

    def _has(self, name: str) -> bool:
        return self._folder + name in self._entries

    def read(self, name: str, nbytes: int | None = None) -> np.ndarray:
        """The bytes of a record, which must be `nbytes` long if that is given."""
        if not self._has(name):
            raise UnreadableError(f"it is corrupt: the record {name!r} is missing")
        entry = self._entries[self._folder + name]
        size = entry.file_size
        if nbytes not in (None, size):
            raise UnreadableError(f"it is corrupt: {name!r} has {size} bytes, but needs {nbytes}")
        if size > entry.compress_size * _EXPANSION.get(entry.compress_type, -1):
            raise UnreadableError(f"{name!r} has an impossible size or an unknown compression")
        contents = np.empty(size, np.uint8)
        try:
            with self._zip.open(entry) as record:
                for start in range(0, size, _CHUNK):
                    contents.data[start : start + _CHUNK] = record.read(_CHUNK)
        except _ZIP_ERRORS as error:
            raise UnreadableError(f"it is corrupt: {name!r} is damaged ({error})") from None
        return contents


def _check_opening(opening: bytes, position: int) -> None:
    """Refuse what is not a zip archive, and say what it seems to be."""
    if not isinstance(opening, bytes):
        raise TypeError("load() needs a file that is open in binary mode ('rb')")
    if opening.startswith(b"PK\3\4"):
        return
    if not opening:
        reason = "it is at its end: call seek(0) first" if position else "it is empty"
    elif _LEGACY_MAGIC in opening:
        reason = "it has the legacy format from before PyTorch 1.6: save it again with PyTorch"
    elif opening[8:10] == b'{"':
        reason = (
            "it seems to be a safetensors file: give a path that ends in .safetensors, "
            "or use safetensors.load_file"
        )
    elif opening.startswith(b"version https://git-lfs"):
        reason = "it is a Git LFS pointer: fetch the real file with `git lfs pull`"
    else:
        reason = f"it is not a file from torch.save: it starts with {opening[:16]!r}"
    raise UnreadableError(reason)
