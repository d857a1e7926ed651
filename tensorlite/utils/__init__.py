"""Utilities. `utils.data` feeds batches to a training loop."""

from .._core.mirroring import loading as _loading
from . import data, dlpack

__all__ = ["data", "dlpack"]


__getattr__ = _loading(__name__, "checkpoint", "hooks", "tensorboard")
