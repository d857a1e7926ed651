"""Float32 kernels for the browser, where NumPy has neither SIMD nor BLAS.

They are written in Python and assembled into WebAssembly when first used. They use only the
instructions whose results are the same on every processor. Elsewhere, and wherever a module cannot
be loaded, NumPy does the work.

Read in this order: `assembler.py`, `lanes.py`, `pointwise.py`, `rows.py`, `standardizing.py`,
`maxima.py`, `products.py`.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., object])

IN_BROWSER = sys.platform == "emscripten"
# Up to this many elements a call costs more than it saves, and NumPy has PyTorch's last bit.
FEWEST = 4096


def suits(array: object) -> bool:
    """Whether this is a float32 array that is large enough for a SIMD kernel."""
    return type(array) is np.ndarray and array.size > FEWEST and array.dtype == np.float32


def simd(kernel: Function) -> Function:
    """In a browser, compile a pointwise NumPy kernel into one loop over four floats at a time.

    The kernel takes arrays of one shape and floats, and may change the arrays in place. It must
    not branch on a value, and may use the ufuncs in `lanes.py`.
    """
    if not IN_BROWSER:
        return kernel

    @wraps(kernel)
    def call(*operands: np.ndarray | float) -> object:
        if suits(operands[0]):
            from .pointwise import run

            return run(kernel, operands)
        return kernel(*operands)

    return cast("Function", call)
