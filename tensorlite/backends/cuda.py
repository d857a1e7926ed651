"""Options for products on the GPU. Scripts may set them freely; products keep full precision."""

from types import SimpleNamespace as _SimpleNamespace

from ..cuda import is_available as is_built

__all__ = ["is_built", "matmul"]

matmul = _SimpleNamespace(allow_tf32=False)
