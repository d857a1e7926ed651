"""The range and precision of each dtype: `finfo` and `iinfo`."""

import math
from functools import lru_cache

import numpy as np

from . import dtypes
from .casting import decode, integer_range
from .dtypes import DType, Kind, as_dtype


class FloatLimits:
    """The range and precision of a float dtype.

    >>> torch.finfo(torch.float16).max
    65504.0
    """

    def __init__(self, type: DType | None = None) -> None:
        dtype = dtypes.get_default_dtype() if type is None else as_dtype(type)
        if not dtype.is_floating_point:
            raise TypeError(
                "torch.finfo() requires a floating point input type. Use torch.iinfo to handle "
                f"{dtype}"
            )
        self.dtype = dtype._name
        self.bits = 8 * dtype.itemsize
        self.max, self.eps, self.tiny = _measure(dtype)
        self.min = -self.max
        self.smallest_normal = self.tiny
        self.resolution = float(f"1e{math.ceil(math.log10(self.eps))}")

    def __repr__(self) -> str:
        names = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        facts = ", ".join(f"{name}={getattr(self, name):g}" for name in names)
        return f"finfo({facts}, dtype={self.dtype})"


@lru_cache(maxsize=16)
def _measure(dtype: DType) -> tuple[float, float, float]:
    """The largest value, the step from 1 to the next, and the smallest normal value."""
    if dtype._codec is None:
        limits = np.finfo(dtype._stored)
        return float(limits.max), float(limits.eps), float(limits.tiny)
    # A narrow float has few enough values to list. Its subnormals step evenly up to `tiny`.
    patterns = np.arange(2 ** (8 * dtype.itemsize - 1), dtype=f"u{dtype.itemsize}")
    values = decode(patterns.view(dtype._stored), dtype)
    finite: list[float] = values[np.isfinite(values)].tolist()
    eps = finite[finite.index(1.0) + 1] - 1
    return finite[-1], eps, finite[1] / eps


class IntegerLimits:
    """The range of an integer dtype.

    >>> torch.iinfo(torch.int8).min
    -128
    """

    def __init__(self, type: DType) -> None:
        dtype = as_dtype(type)
        if dtype._kind is not Kind.INTEGER:
            raise TypeError(f"torch.iinfo() requires an integer input type, not {dtype}")
        self.dtype = dtype._name
        self.bits = 8 * dtype.itemsize
        self.min, self.max = integer_range(dtype)

    def __repr__(self) -> str:
        return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"
