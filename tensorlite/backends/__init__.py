"""PyTorch's backend switches. tensorlite has none of these backends, so none changes a result."""

from .._core import naming as _naming
from . import cuda, cudnn, mps

__all__ = ["cuda", "cudnn", "mps"]
__getattr__ = _naming.refusing(__name__)
