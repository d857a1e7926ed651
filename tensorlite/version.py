"""tensorlite's own version. It is built against no CUDA or ROCm release."""

from . import __version__

__all__ = ["__version__", "cuda", "hip"]

cuda = hip = None
