"""`save` and `load`, in PyTorch's file format: a zip archive of one pickle and the raw storages."""

from .._core.naming import refusing as _refusing
from ._loading import load
from ._saving import save

__all__ = ["load", "save"]


__getattr__ = _refusing(__name__)
