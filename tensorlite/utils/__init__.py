"""Utilities. `utils.data` feeds batches to a training loop."""

from .._core.naming import lacks as _lacks
from . import data

__all__ = ["data"]


def __getattr__(name: str) -> object:
    raise _lacks("module 'tensorlite.utils'", name)
