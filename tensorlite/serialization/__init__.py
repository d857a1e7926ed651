"""`save` and `load`, in PyTorch's file format: a zip archive of one pickle and the raw storages."""

from .._core.naming import lacks as _lacks
from ._loading import load
from ._saving import save

__all__ = ["load", "save"]


def __getattr__(name: str) -> object:
    raise _lacks("module 'tensorlite.serialization'", name)
