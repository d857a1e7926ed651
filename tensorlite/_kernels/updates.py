"""The pieces of an optimiser's step. Each works in place, element by element."""

import numpy as np

from .wasm import simd

Array = np.ndarray

_FEW_ELEMENTS = 64


@simd
def add_product(total: Array, values: Array, factor: Array | float) -> None:
    """`total += values * factor`.

    PyTorch rounds this once, and a lesson with a handful of weights prints every digit. So a few
    float32 elements go through float64, where their product is exact.
    """
    if total.size <= _FEW_ELEMENTS and total.itemsize == 4:
        total += values.astype(np.float64) * (
            np.float32(factor) if isinstance(factor, float) else factor
        )
    else:
        total += values * factor


@simd
def approach(mean: Array, values: Array, share: float) -> None:
    """Move `mean` towards `values` by this share of the way."""
    add_product(mean, values - mean, share)


@simd
def decay_and_add_square(mean: Array, values: Array, kept: float, added: float) -> None:
    """`mean = kept * mean + added * values**2`."""
    mean *= kept
    add_product(mean, values * added, values)


@simd
def scaled_root(values: Array, divisor: float, floor: float) -> Array:
    """`sqrt(values) / divisor + floor`, as a new array."""
    root: Array = np.sqrt(values)
    root /= divisor
    root += floor
    return root


@simd
def descend(param: Array, rate: float, direction: Array, scale: Array) -> None:
    """`param -= rate * direction / scale`."""
    change = direction * rate
    change /= scale
    param -= change
