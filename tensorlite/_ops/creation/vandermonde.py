"""The matrix of a vector's powers."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING

from ..._core import dtypes
from ..._core.promotion import promote_types
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["vander"]


@light_op
def vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:  # noqa: N803
    """A row for each element of `x`, with its first `N` powers, the highest first.

    >>> torch.vander(torch.tensor([2, 3]), 3)
    tensor([[4, 2, 1],
            [9, 3, 1]])
    """
    if len(x._shape) != 1:
        raise RuntimeError("x must be a one-dimensional tensor.")
    columns = len(x) if N is None else index(N)
    if columns < 0:
        raise RuntimeError("N must be non-negative.")
    powers = x.new_ones(len(x), columns, dtype=promote_types(x._dtype, dtypes.int64))
    if columns > 1:
        powers[:, 1:] = x.unsqueeze(1).expand(-1, columns - 1).cumprod(1)
    return powers if increasing else powers.flip(1)
