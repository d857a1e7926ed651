"""Ops that write into a tensor's buffer. They return nothing, and gradients do not see them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._core.devices import move
from .._ops.writes import writable
from .._tensor import Tensor as Core
from ._errors import Error
from ._indexing import scattered
from ._layout import share_buffer
from ._operands import check_alike, check_computable, check_contiguous, core_of, stored_number
from ._shape import Dim, read_dim, read_size

if TYPE_CHECKING:
    from ._tensor import Tensor


def overwrite(target: Core, stored: np.ndarray) -> None:
    """Write through `target`. The PyTorch front end's version check sees it."""
    try:
        window = writable(target, may_repeat=True)
    except RuntimeError as error:  # a read-only buffer that came in through `from_torch`
        raise Error(str(error)) from None
    window[...] = move(stored, target._device)


def const_set(t: Tensor, value: float) -> None:
    """Set every element to `value`, in the buffer that this tensor may share with others.

    >>> m = torch.candle.Tensor.new([[1, 2], [3, 4]])
    >>> m[:, 0].const_set(9)
    >>> m.to_vec2()
    [[9, 2], [9, 4]]
    """
    dtype = t._core._dtype
    check_computable("const_set", dtype)
    overwrite(t._core, stored_number("const_set", value, dtype))


def zero_set(t: Tensor) -> None:
    """Set every element to 0."""
    const_set(t, 0)


def one_set(t: Tensor) -> None:
    """Set every element to 1."""
    const_set(t, 1)


def _check_separate(target: Core, source: Core) -> None:
    if share_buffer(target, source):
        raise Error("cannot use slice_set when self and src share their storage")


def slice_set(t: Tensor, src: Tensor, dim: Dim, offset: int) -> None:
    """Write `src` over a block along `dim`, from `offset`. Both must be contiguous."""
    core, block, offset = t._core, core_of("slice_set", src), read_size("slice_set", offset)
    dim = read_dim("slice-set", dim, core._shape)
    check_contiguous("slice-set", core, block)
    _check_separate(core, block)
    check_alike("slice-set", core, block)
    if t.rank() != src.rank():
        raise Error(  # Candle shows the shape of the wrong tensor
            f"unexpected rank, expected: {t.rank()}, got: {src.rank()} ({t.dims()})"
        )
    for other, (size, length) in enumerate(zip(core._shape, block._shape, strict=True)):
        if other == dim and length + offset > size:
            raise Error(f"shape mismatch on target dim, dst: {size}, src: {length} + {offset}")
        if other != dim and size != length:
            raise Error(f"shape mismatch on dim {other}, {size} <> {length}")
    overwrite(core.narrow(dim, offset, block._shape[dim]), block._array)


def scatter_set(t: Tensor, indexes: Tensor, source: Tensor, dim: Dim) -> None:
    """`scatter`, in place."""
    _check_separate(t._core, core_of("scatter_set", source))
    overwrite(t._core, scattered("scatter-set", t, indexes, source, dim)._core._array)


def scatter_add_set(t: Tensor, indexes: Tensor, source: Tensor, dim: Dim) -> None:
    """`scatter_add`, in place."""
    _check_separate(t._core, core_of("scatter_add_set", source))
    overwrite(t._core, scattered("scatter-add-set", t, indexes, source, dim)._core._array)
