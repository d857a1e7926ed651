"""Reading CIFAR's pickles without running what they name.

A batch is a dict of plain data and one NumPy array. Even NumPy's own constructors can be made to
read stray memory, so the few names that an array's pickle has are answered by stand-ins.
"""

from __future__ import annotations

import pickle
from typing import Any

import numpy as np

from ._download import damaged


class _Dtype:
    def __init__(self, code: str, *flags: object) -> None:
        if code != "u1":
            raise pickle.UnpicklingError(f"its pixels have the type {code!r}, and are not bytes")

    def __setstate__(self, state: object) -> None:
        """A byte has no byte order to set."""


class _Array:
    """Keeps an array's bytes. Protocol 5 passes them at once, and the older ones as the state."""

    def __init__(self, data: object, *details: object) -> None:
        self.data = data

    def __setstate__(self, state: tuple[object, ...]) -> None:
        *_, is_column_major, data = state
        if is_column_major:
            raise pickle.UnpicklingError("its pixels are not stored row by row")
        self.data = _as_bytes(data) if isinstance(data, str) else data


def _as_bytes(text: str, encoding: str = "latin1") -> bytes:
    return str.encode(text, "latin1")


_STAND_INS = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": _Array,
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy.core.numeric._frombuffer": _Array,
    "_codecs.encode": _as_bytes,
}


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> object:
        stand_in = _STAND_INS.get(f"{module.replace('._core', '.core')}.{name}")
        if stand_in is None:
            raise pickle.UnpicklingError(f"it asks to run {module}.{name}, which is not data")
        return stand_in


def _read(path: str) -> Any:
    with open(path, "rb") as file:
        return _Reader(file, encoding="latin1").load()  # the real files are Python 2's


# What a pickle that makes no sense runs into.
_NONSENSE = (pickle.PickleError, EOFError, AttributeError, LookupError, TypeError, ValueError)


def read_batch(path: str) -> tuple[np.ndarray, list[int]]:
    """The images, of shape (N, 3, 32, 32), and their labels."""
    try:
        batch = _read(path)
        labels = list(batch["labels" if "labels" in batch else "fine_labels"])
        return np.frombuffer(batch["data"].data, np.uint8).reshape(len(labels), 3, 32, 32), labels
    except _NONSENSE as error:
        raise damaged(path, error) from None


def read_names(path: str, key: str) -> list[str]:
    """The names of the classes."""
    try:
        return list(_read(path)[key])
    except _NONSENSE as error:
        raise damaged(path, error) from None
