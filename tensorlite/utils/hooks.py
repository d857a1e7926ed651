"""The handle that registering a hook returns."""

from .._autograd.inspection import RemovableHandle
from .._core.naming import refusing

__all__ = ["RemovableHandle"]

__getattr__ = refusing(__name__)
