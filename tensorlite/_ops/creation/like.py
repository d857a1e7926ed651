"""New tensors that take their dtype and device from an existing one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..._core.layout import row_major
from ..._core.shape import Dims, spread_ints
from ..guard import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor


@light_op
def new_zeros(input: Tensor, *sizes: Dims) -> Tensor:
    """Zeros of this tensor's dtype and device."""
    layout = row_major(spread_ints("new_zeros", sizes))
    return input._empty(layout, input._dtype, input._device).zero_()


@light_op
def new_ones(input: Tensor, *sizes: Dims) -> Tensor:
    """Ones of this tensor's dtype and device."""
    return new_zeros(input, *sizes).fill_(1)
