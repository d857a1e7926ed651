"""Options for products on the GPU. Scripts may set them freely; products keep full precision."""

from types import SimpleNamespace as _SimpleNamespace

from .._core import naming as _naming
from ..cuda import is_available as is_built

__all__ = ["is_built", "matmul"]
__getattr__ = _naming.refusing(__name__)

matmul = _SimpleNamespace(allow_tf32=False)
