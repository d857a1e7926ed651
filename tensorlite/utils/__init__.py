"""Utilities. `utils.data` feeds batches to a training loop."""

from .._core.naming import refusing as _refusing
from . import data, dlpack

__all__ = ["data", "dlpack"]


__getattr__ = _refusing(__name__)
