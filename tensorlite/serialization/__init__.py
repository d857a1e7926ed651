"""`save` and `load`, in PyTorch's file format: a zip archive of one pickle and the raw storages."""

from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from ._loading import get_unsafe_globals_in_checkpoint, load
from ._safe_globals import add_safe_globals, clear_safe_globals, get_safe_globals, safe_globals
from ._saving import save

__all__ = [
    "add_safe_globals", "clear_safe_globals", "get_safe_globals",
    "get_unsafe_globals_in_checkpoint", "load", "safe_globals", "save",
]  # fmt: skip


_export(globals())
__getattr__ = _refusing(__name__)
