"""What the indexing ops share.

An op that writes has one body for both its forms. After checking every argument, it asks
`destination` for the tensor to write, which is the input itself or a copy, and ends with
`record_write`. So the in-place form costs only as much as the elements that it touches.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.aliasing import check_rewritable, rewrite_history
from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.casting import decode, encode
from ..._core.layout import Layout, row_major
from ..._kernels.lookups import first_outside, within
from ..arguments import number_of
from ..writes import fill_value, safe_to_read, writable

if TYPE_CHECKING:
    from ..._autograd.graph import Edge
    from ..._tensor import Tensor
    from ..arguments import Operand

INDEX_DTYPES = (dtypes.int64, dtypes.int32)


def fast_path(layout: Layout, key: object) -> Layout | None:
    """The view that a valid subscript of ints, slices and None makes. Other keys need `parse`."""
    dim = 0
    for item in key if type(key) is tuple else (key,):
        shape = layout.shape
        if item is None:
            layout = layout.unsqueeze(dim)
            dim += 1
        elif dim == len(shape):
            return None
        elif type(item) is int and -shape[dim] <= item < shape[dim]:
            layout = layout.select(dim, item % shape[dim])
        elif type(item) is slice:
            if item.start is not None or item.stop is not None or item.step is not None:
                layout = layout.narrow(dim, *slice_bounds(item, shape[dim]))
            dim += 1
        elif item is Ellipsis and type(key) is tuple and len(key) == 2 and key[0] is item:
            dim = len(shape) - (key[1] is not None)
        else:
            return None
    return layout


def slice_bounds(item: slice, size: int) -> tuple[int, int, int]:
    """The start, length and step of a slice of `size` elements."""
    try:
        start, stop, step = item.indices(size)
    except (TypeError, ValueError) as error:  # Python's wording is PyTorch's too
        raise type(error)(*error.args) from None
    if step < 0:
        raise ValueError("step must be greater than zero")
    return start, (stop - start - 1) // step + 1 if stop > start else 0, step


def out_of_bounds(index: int, dim: int, size: int) -> str:
    """The text for an index that its dim does not have."""
    return f"index {index} is out of bounds for dimension {dim} with size {size}"


def check_bounds(
    index: np.ndarray, dim: int, size: int, error: type[Exception], *, wraps: bool = False
) -> None:
    """Refuse an index outside its dim. `wraps` lets negative ones count from the end."""
    if not within(index, size, wraps):
        raise error(out_of_bounds(first_outside(index, size, wraps), dim, size))


def with_a_dim(array: np.ndarray) -> np.ndarray:
    """A 0-d array as a vector of one, which is how the ops that take a `dim` see it."""
    return array if array.ndim else array[None]


def number_for(op: str, value: Operand, input: Tensor) -> np.ndarray:
    """Like `fill_value`, but a 0-d tensor too must hold a value that `input`'s dtype can."""
    stored = fill_value(op, value, input)
    if isinstance(value, TensorBase) and value._dtype is not input._dtype:
        fill_value(op, number_of(value), input)
    return stored


def read_apart(source: Tensor, target: Tensor) -> np.ndarray:
    """`safe_to_read` for a write that moves elements, where even the same elements conflict."""
    window, written = source._array, target._array
    if type(window) is not type(written) or not np.may_share_memory(window, written):
        return window
    safe = safe_to_read(source, target)
    if safe is window:
        raise errors.overlapping_write()
    return safe


def destination(
    input: Tensor, in_place: bool, *sources: object, layout: Layout | None = None
) -> Tensor:
    """`input`, if autograd lets it be written; or else a copy, row-major unless `layout` says."""
    if not in_place:
        return input._copy(layout or row_major(input._shape))
    if tracking(input, *sources):
        check_rewritable(input)
    return input


def fillable(tensor: Tensor, *sources: object) -> np.ndarray:
    """`writable`, for the writes that PyTorch allows on an expanded tensor.

    Such a write has no gradient, so it is refused where one would be needed.
    """
    return writable(tensor, may_repeat=not tracking(tensor, *sources))


def record_write(result: Tensor, input: Tensor, name: str, *edges: Edge) -> None:
    """`record` for what `destination` gave."""
    if result is input:
        written = input._alias()
        record(written, name, *edges)
        rewrite_history(input, written)
    else:
        record(result, name, *edges)


def combine(
    target: np.ndarray,
    values: np.ndarray,
    dtype: dtypes.DType,
    kernel: Callable[[np.ndarray, np.ndarray], None],
) -> None:
    """Run `kernel(target, values)` on the numbers. Narrow floats are rounded once, at the end."""
    numbers = decode(target, dtype)
    kernel(numbers, decode(values, dtype))
    if numbers is not target:
        target[...] = encode(numbers, dtype)
