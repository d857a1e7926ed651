"""Small float32 arrays go by way of float64, wherever that gives PyTorch's last bit."""

from collections.abc import Callable

import numpy as np

Values = np.ndarray[tuple[int, ...], np.dtype[np.floating | np.integer]]

# Tensors of up to this many elements get printed, and the detour costs them next to nothing.
PRECISE_SIZE = 4096
_FLOAT64 = np.dtype(np.float64)


def in_float64(function: Callable[[Values], Values], x: Values) -> Values:
    """`function(x)`, computed in float64 and rounded once."""
    return function(x.astype(_FLOAT64)).astype(x.dtype)


def widened(x: Values) -> Values:
    """A small float32 array as float64, and any other as it is."""
    return x.astype(np.float64) if x.size <= PRECISE_SIZE and x.dtype.char == "f" else x
