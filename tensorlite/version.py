"""tensorlite's own version. It is built against no CUDA or ROCm release."""

from . import __version__
from ._core import naming as _naming

__all__ = ["__version__", "cuda", "hip"]
__getattr__ = _naming.refusing(__name__)

cuda = hip = None
