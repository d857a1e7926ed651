"""Writing numbers: one notation and one width serve all that a tensor shows."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..._core.casting import Number
from .options import PrintOptions


def write_numbers(values: np.ndarray, options: PrintOptions) -> tuple[list[str], int]:
    """The text of each number, right-aligned, and the width that they were aligned to."""
    numbers: list[Number] = values.ravel().tolist()
    write: Callable[[Number], str] = str
    deciding = numbers
    if values.dtype.kind == "f":
        # Zeros, infinities and NaNs have no say, even if they come out wider than the rest.
        deciding = [number for number in numbers if number and math.isfinite(number)]
        write = _notation(deciding, options)
    width = max((len(write(number)) for number in deciding), default=1)
    return [write(number).rjust(width) for number in numbers], width


def _notation(numbers: list[Number], options: PrintOptions) -> Callable[[Number], str]:
    scientific = options.sci_mode
    if scientific is None and numbers:
        smallest, largest = min(map(abs, numbers)), max(map(abs, numbers))
        scientific = largest / smallest > 1000 or largest > 1e8 or smallest < 1e-4
    if scientific and numbers:
        return f"{{:.{options.precision}e}}".format
    if all(number == int(number) for number in numbers):
        return "{:#.0f}".format  # with its point: `3.`
    return f"{{:.{options.precision}f}}".format
