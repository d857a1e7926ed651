"""Narrow floats: stored in their real size, computed in float32, rounded once."""

from typing import Protocol

import numpy as np


class Codec(Protocol):
    """Converts between a narrow float's stored form and float32. Both ways make a new array."""

    def encode(self, values: np.ndarray) -> np.ndarray:
        """Round float32 values to the nearest stored value, ties to even."""

    def decode(self, stored: np.ndarray) -> np.ndarray:
        """Widen stored values to float32, exactly."""


class Float16:
    """IEEE half precision, which NumPy has."""

    def encode(self, values: np.ndarray) -> np.ndarray:
        return values.astype(np.float16)

    def decode(self, stored: np.ndarray) -> np.ndarray:
        return stored.astype(np.float32)


class BFloat16:
    """The top 16 bits of a float32, kept as uint16."""

    _NAN = 0x7FC0

    def encode(self, values: np.ndarray) -> np.ndarray:
        bits = values.view(np.uint32)
        # Adding just under half a step, plus the lowest kept bit, carries exactly when
        # rounding goes up, and sends a tie to the even neighbour.
        rounded = bits.copy(order="K")
        rounded >>= 16
        rounded &= 1
        rounded += 0x7FFF
        rounded += bits
        rounded >>= 16
        stored = rounded.astype(np.uint16)
        # The carry would turn some NaNs into infinity or zero.
        stored[np.isnan(values)] = self._NAN
        return stored

    def decode(self, stored: np.ndarray) -> np.ndarray:
        bits = stored.astype(np.uint32)
        bits <<= 16
        return bits.view(np.float32)
