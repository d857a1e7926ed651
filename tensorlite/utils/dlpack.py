"""Sharing memory with other libraries through DLPack."""

from .. import from_dlpack, to_dlpack
from .._core.naming import refusing as _refusing

__all__ = ["from_dlpack", "to_dlpack"]

__getattr__ = _refusing(__name__)
