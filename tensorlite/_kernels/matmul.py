"""The matrix product of two arrays, by the quickest road that NumPy has for them."""

import math
import sys

import numpy as np

from . import wasm
from .last_bits.sum_order import follows_pytorch, in_turn

_HAS_BLAS = sys.platform not in ("emscripten", "wasi")
# Up to this many elements, the cost of a call outweighs that of the arithmetic.
_SMALL_PRODUCT = 1024
# With fewer multiplications than this, setting up a SIMD kernel costs more than it saves.
_FEWEST_FOR_SIMD = 1 << 15
# PyTorch has a plain loop for batches of matrices that each take fewer multiplications than this.
_FEW_TERMS = 400


def matrix_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` as a new array, for matrices or batches of them whose shapes agree."""
    is_large = left.size + right.size > _SMALL_PRODUCT
    if left.shape[-1] == 1:  # nothing to add up, and BLAS would take NaN * 0 to be 0
        product = left * right
        product += 0  # a sum starts from +0, so it is never -0
    elif is_large and wasm.IN_BROWSER and (by_simd := _by_simd(left, right)) is not None:
        product = by_simd
    elif is_large and not (_HAS_BLAS and left.dtype.kind == "f"):
        # Unlike `matmul`'s own loop, `einsum`'s walks along rows and is vectorised.
        product = np.einsum("...ij,...jk->...ik", left, right)
    elif right.ndim == 2 == left.ndim:
        product = left.dot(right)
    elif right.ndim == 2:  # one tall product beats many short ones
        tall = left.reshape(math.prod(left.shape[:-1]), left.shape[-1])
        product = tall.dot(right).reshape(*left.shape[:-1], right.shape[1])
    elif not is_large and _is_tiny(left, right):
        terms = left[..., None] * right[..., None, :, :]
        product = in_turn(terms.transpose(-2, *range(terms.ndim - 2), -1).copy())
    else:
        product = np.matmul(_for_blas(left), _for_blas(right)) if is_large else left @ right
    result: np.ndarray = product
    return result


def _by_simd(left: np.ndarray, right: np.ndarray) -> np.ndarray | None:
    is_small = max(left.size * right.shape[-1], right.size * left.shape[-2]) < _FEWEST_FOR_SIMD
    if is_small or not (type(left) is np.ndarray and left.dtype == right.dtype == np.float32):
        return None
    from .wasm.products import add_product

    batch = (
        np.broadcast_shapes(left.shape[:-2], right.shape[:-2]) if left.ndim + right.ndim > 4 else ()
    )
    out = np.zeros((*batch, left.shape[-2], right.shape[-1]), np.float32)
    return out if out.size and add_product(out, left, right) else None


def _is_tiny(left: np.ndarray, right: np.ndarray) -> bool:
    """Whether PyTorch adds these products from left to right. BLAS would round differently."""
    terms = left.shape[-2] * left.shape[-1] * right.shape[-1]
    return 0 < terms < _FEW_TERMS and follows_pytorch(left) and follows_pytorch(right)


def _for_blas(batch: np.ndarray) -> np.ndarray:
    """`batch`, copied if BLAS cannot walk its matrices: `matmul` would crawl through them."""
    (rows, columns), (down, across) = batch.shape[-2:], batch.strides[-2:]
    step = batch.itemsize
    if (across == step and down >= columns * step) or (down == step and across >= rows * step):
        return batch
    # A repeated matrix is copied once.
    distinct = batch[tuple(slice(None if stride else 1) for stride in batch.strides[:-2])]
    return np.broadcast_to(distinct.copy(), batch.shape)
