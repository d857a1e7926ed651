"""Utilities. `utils.data` feeds batches to a training loop."""

from .._core.naming import refusing as _refusing
from . import data

__all__ = ["data"]


__getattr__ = _refusing(__name__)
