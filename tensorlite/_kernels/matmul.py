"""The matrix product of two arrays, by the quickest road that NumPy has for them."""

import math
import sys

import numpy as np

_HAS_BLAS = sys.platform not in ("emscripten", "wasi")
# Up to this many elements, the cost of a call outweighs that of the arithmetic.
_SMALL = 1024


def multiply(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` as a new array, for matrices or batches of them whose shapes agree."""
    product: np.ndarray
    if left.shape[-1] == 1:  # nothing to add up, and BLAS would take NaN * 0 to be 0
        product = left * right
        product += 0  # a sum starts from +0, so it is never -0
        return product
    if right.ndim == 2 and left.ndim > 2:  # one tall product beats many short ones
        tall = left.reshape(math.prod(left.shape[:-1]), left.shape[-1])
        return multiply(tall, right).reshape(*left.shape[:-1], right.shape[1])
    if not (_HAS_BLAS and left.dtype.kind == "f") and left.size + right.size > _SMALL:
        return _multiply_without_blas(left, right)
    if left.ndim == 2 == right.ndim:
        product = left.dot(right)
    else:
        product = np.matmul(_for_blas(left), _for_blas(right))
    return product


def _multiply_without_blas(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Unlike `matmul`'s own loop, `einsum`'s walks along rows and is vectorised."""
    product: np.ndarray = np.einsum("...ij,...jk->...ik", left, right)
    return product


def _for_blas(batch: np.ndarray) -> np.ndarray:
    """`batch`, copied if BLAS cannot walk its matrices: `matmul` would crawl through them."""
    (rows, columns), (down, across) = batch.shape[-2:], batch.strides[-2:]
    step = batch.itemsize
    if (across == step and down >= columns * step) or (down == step and across >= rows * step):
        return batch
    # A repeated matrix is copied once.
    distinct = batch[tuple(slice(None if stride else 1) for stride in batch.strides[:-2])]
    return np.broadcast_to(distinct.copy(), batch.shape)
