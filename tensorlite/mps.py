"""Questions about Apple's GPU, which tensorlite does not use."""

from ._core import naming as _naming
from .backends.mps import is_available

__all__ = ["is_available"]
__getattr__ = _naming.refusing(__name__)
