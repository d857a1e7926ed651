"""Writing into a tensor that exists already: in-place ops and `out=`.

Every check comes before the first byte is written, so an op that fails changes nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np

from .._autograd.aliasing import check_rewritable, rewrite_history
from .._autograd.graph import node_of, tracking
from .._core import errors
from .._core.base import TensorBase
from .._core.casting import as_number, checked_number
from .._core.devices import move
from .._core.dtypes import DType
from .._core.errors import warn
from .._core.layout import Layout, row_major
from .._core.promotion import can_cast
from .._core.storage import Storage, allocate
from .._kernels.blocks import copy_into
from .._source import user_frame
from .results import NamedResult

if TYPE_CHECKING:
    from .._tensor import Tensor
    from .arguments import Operand

Named = TypeVar("Named", bound=NamedResult)


def writable(tensor: Tensor, *, may_repeat: bool = False) -> np.ndarray:
    """The window to write `tensor`'s elements through. Call it last: it counts as the write.

    `may_repeat` allows an expanded tensor, for a write that puts one value everywhere.
    """
    window = tensor._row_major
    if window is None:
        window = tensor._array
        if not may_repeat and tensor._layout.is_expanded():
            raise RuntimeError(
                "unsupported operation: more than one element of the written-to tensor refers to "
                "a single memory location. Please clone() the tensor before performing the "
                "operation."
            )
    if type(window) is np.ndarray and not window.flags.writeable:
        raise RuntimeError("this tensor shares memory with a read-only buffer: clone() it first")
    tensor._storage.version += 1
    if tensor._node is not tensor._leaf:  # a recorded result, which `backward` may find changed
        _note_the_line(tensor._storage)
    return window


def _note_the_line(storage: Storage) -> None:
    if (frame := user_frame()) is not None:
        storage.last_write = storage.version, frame.f_code, frame.f_lineno


def safe_to_read(source: Tensor, target: Tensor) -> np.ndarray:
    """`source`'s window, or a copy of it if writing `target` element by element would change it."""
    window, written = source._array, target._array
    if source is target or type(window) is not type(written):
        return window
    if not np.may_share_memory(window, written):
        return window
    if source._storage.buffer is target._storage.buffer:
        ours, theirs = source._layout, target._layout
        if source._dtype is target._dtype and _same_elements(ours, theirs):
            return window
        if ours.is_dense() and theirs.is_dense():
            raise errors.overlapping_write()
    return window.copy()


def _same_elements(a: Layout, b: Layout) -> bool:
    if a.offset != b.offset or a.numel != b.numel:
        return False
    return (a.is_contiguous and b.is_contiguous) or (a.shape, a.strides) == (b.shape, b.strides)


def fill_value(op: str, value: Operand, target: Tensor) -> np.ndarray:
    """A number or a 0-d tensor as a 0-d array of `target`'s stored dtype, on its device."""
    if not isinstance(value, TensorBase):
        return move(checked_number(as_number(value), target._dtype), target._device)
    if value._shape:
        raise RuntimeError(
            f"{op} only supports a 0-dimensional value tensor, but got tensor with "
            f"{len(value._shape)} dimension(s)."
        )
    return value._copy(row_major(()), target._dtype, target._device)._array


def update(
    function: Callable[..., Tensor], input: Tensor, *args: object, **kwargs: object
) -> Tensor:
    """The in-place form of any op: compute `function(input, ...)`, then write it into `input`."""
    if not isinstance(input, TensorBase):
        raise errors.not_a_tensor(f"{function.__name__}_", input)
    recorded = tracking(input, *args, *kwargs.values())
    if recorded:
        check_rewritable(input)
        # The gradient may need the values that are about to be overwritten.
        before = input._copy(row_major(input._shape))
        before._node = node_of(input)
        result = function(before, *args, **kwargs)
    else:
        result = function(input, *args, **kwargs)
    if result._shape != input._shape:
        raise errors.cannot_grow(input._shape, result._shape)
    _store(result, input)
    if recorded:
        rewrite_history(input, result)
    return input


def update_directly(
    function: Callable[..., Tensor], input: Tensor, *args: object, **kwargs: object
) -> Tensor:
    """`update` for a pointwise op, whose `out=` writes without a temporary."""
    if tracking(input, *args, *kwargs.values()) or not isinstance(input, TensorBase):
        return update(function, input, *args, **kwargs)
    return function(input, *args, out=input, **kwargs)


def _store(result: Tensor, target: Tensor) -> None:
    if not can_cast(result._dtype, target._dtype):
        raise errors.cannot_cast(result._dtype, target._dtype)
    source = safe_to_read(result, target)
    copy_into(writable(target), target._dtype, source, result._dtype)


def deliver(result: Tensor, out: Tensor | None) -> Tensor:
    """An op's last line: return `result`, by way of `out` if the caller gave one."""
    if out is None:
        return result
    check_out(out, result)
    if not can_cast(result._dtype, out._dtype):
        raise errors.cannot_cast(result._dtype, out._dtype)
    fit_out(out, result._layout)
    _store(result, out)
    return out


def deliver_exactly(result: Tensor, out: Tensor | None) -> Tensor:
    """`deliver` for an op that does not cast its result."""
    if out is None:
        return result
    check_out(out, result)
    check_out_dtype(out, result._dtype)
    return deliver(result, out)


def deliver_all(results: Sequence[Tensor], out: Sequence[Tensor] | None) -> Sequence[Tensor]:
    """`deliver_exactly` for several results. Every `out` is checked before any is written."""
    if out is None:
        return results
    is_list = isinstance(out, (tuple, list)) and all(isinstance(t, TensorBase) for t in out)
    if not is_list or len(out) != len(results):
        raise TypeError(f"argument 'out' must be a tuple of {len(results)} Tensors")
    for result, target in zip(results, out, strict=True):
        check_out(target, result)
        check_out_dtype(target, result._dtype)
    return list(map(deliver, results, out))


def deliver_named(
    named: type[Named], results: Sequence[Tensor], out: Sequence[Tensor] | None
) -> Named:
    """`deliver_all`, as a named tuple."""
    if out is None:
        return named(results)
    return cast("Named", _out_form(named)(deliver_all(results, out)))


@lru_cache(maxsize=64)
def _out_form(named: type) -> type:
    """The subclass that prints as PyTorch's result with `out=` does: `max_out` for `max`."""
    return type(f"{named.__name__}_out", (named,), {"__slots__": ()})


def check_out(out: Tensor, *operands: object) -> None:
    """Refuse an `out=` that is no tensor, or that would need a gradient."""
    if not isinstance(out, TensorBase):
        raise TypeError(f"argument 'out' must be Tensor, not {type(out).__name__}")
    if tracking(out, *operands):
        raise RuntimeError(
            "functions with out=... arguments don't support automatic differentiation, but one "
            "of the arguments requires grad."
        )


def check_out_dtype(out: Tensor, dtype: DType) -> None:
    """Refuse an `out=` of any other dtype."""
    if out._dtype is not dtype:
        raise RuntimeError(
            f"Expected out tensor to have dtype {dtype}, but got {out._dtype} instead"
        )


def fit_out(out: Tensor, wanted: Layout) -> None:
    """Give `out` the result's shape. As in PyTorch, that is expected of an empty tensor only."""
    if out._shape == wanted.shape:
        return
    if out._layout.numel:
        warn(
            f"An output with one or more elements was resized since it had shape "
            f"{list(out._shape)}, which does not match the required output shape "
            f"{list(wanted.shape)}.",
        )
    resize(out, wanted if wanted.is_dense() else row_major(wanted.shape))


def resize(tensor: Tensor, wanted: Layout) -> None:
    """Give `tensor` a dense layout at its own offset, in a longer storage if it needs one."""
    layout = Layout(wanted.shape, wanted.strides, tensor._layout.offset)
    storage = tensor._storage
    if layout.end * tensor._dtype.itemsize > storage.buffer.nbytes:
        old = storage.buffer.view(np.uint8)
        storage = allocate(layout.end, tensor._dtype, tensor._device, zeroed=True)
        storage.buffer.view(np.uint8)[: len(old)] = old
        storage.version, tensor._base = tensor._version, None
    tensor._point_at(storage, layout, tensor._dtype)
