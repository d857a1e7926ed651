"""How large a matrix is, and how much it magnifies errors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._core.casting import Number
from ..._core.dtypes import DType
from ..._core.promotion import promote_types
from ..._core.shape import Dims, as_ints, wrap_dim
from ..._dispatch import light_op
from ..arguments import check_floating
from ..reductions.norms import vector_norm
from ..writes import deliver
from .decompositions import svdvals
from .inv_solve import inverse_or_nan
from .lapack import check_rank, matrices_of

if TYPE_CHECKING:
    from ..._tensor import Tensor

_BY_SINGULAR_VALUES = (2, -2, "nuc")
_ORDERS = (*_BY_SINGULAR_VALUES, "fro", 1, -1, math.inf, -math.inf)


@light_op
def norm(
    input: Tensor,
    ord: Number | str | None = None,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    out: Tensor | None = None,
    dtype: DType | None = None,
) -> Tensor:
    """`vector_norm` over one dim, or `matrix_norm` over two. By default, over all the elements.

    >>> torch.linalg.norm(torch.tensor([3., 4.]))
    tensor(5.)
    """
    rank = len(input._shape)
    if dim is None and ord is not None and rank not in (1, 2):
        raise RuntimeError(
            "linalg.norm: If dim is not specified but ord is, the input must be 1D or 2D. "
            f"Got {rank}D."
        )
    dims = tuple(range(rank)) if dim is None else as_ints(dim)
    if dim is not None and len(dims) not in (1, 2):
        raise RuntimeError(
            f"linalg.norm: If dim is specified, it must be of length 1 or 2. Got {list(dims)}"
        )
    if isinstance(ord, str) or (ord is not None and len(dims) == 2):
        return matrix_norm(input, ord, dims, keepdim, dtype=dtype, out=out)
    return deliver(vector_norm(input, 2 if ord is None else ord, dim, keepdim, dtype=dtype), out)


@light_op
def matrix_norm(
    input: Tensor,
    ord: Number | str = "fro",
    dim: Sequence[int] = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """A norm of the matrices in two dims.

    `"fro"` is the root of the sum of squares, and `"nuc"` the sum of the singular values. 2 is the
    largest singular value, 1 the largest column sum and `inf` the largest row sum, of absolute
    values. Their negatives take the smallest.
    """
    name = "linalg.matrix_norm"
    check_rank(name, input)
    check_floating(name, input, narrow=ord not in _BY_SINGULAR_VALUES)
    if len(dims := as_ints(dim)) != 2:
        raise RuntimeError(f"{name}: dim must be a 2-tuple. Got {list(dims)}")
    rows, columns = (wrap_dim(each, len(input._shape)) for each in dims)
    if rows == columns:
        raise RuntimeError(f"{name}: dims must be different. Got {dims}")
    if ord not in _ORDERS:
        raise RuntimeError(f"{name}: Order {ord} not supported.")
    if dtype is not None:
        if promote_types(input._dtype, dtype) is not dtype:
            raise RuntimeError(f"{name}: {input._dtype} does not fit the narrower dtype {dtype}")
        input = input.to(dtype)
    if ord == "fro":
        return deliver(vector_norm(input, 2, (rows, columns), keepdim), out)
    if ord in _BY_SINGULAR_VALUES:
        result = _largest_or_smallest(
            svdvals(input.movedim((rows, columns), (-2, -1))), ord, -1, False
        )
        if keepdim:
            result = result[..., None, None].movedim((-2, -1), (rows, columns))
        return deliver(result, out)
    summed, compared = (rows, columns) if ord in (1, -1) else (columns, rows)
    if not keepdim and compared > summed:
        compared -= 1
    return deliver(
        _largest_or_smallest(vector_norm(input, 1, summed, keepdim), ord, compared, keepdim), out
    )


def _largest_or_smallest(sizes: Tensor, ord: Number | str, dim: int, keepdim: bool) -> Tensor:
    if isinstance(ord, str) or (ord > 0 and not sizes._shape[dim]):  # the largest of none is 0
        return sizes.sum(dim, keepdim)
    return sizes.amax(dim, keepdim) if ord > 0 else sizes.amin(dim, keepdim)


@light_op
def cond(input: Tensor, p: Number | str | None = None, *, out: Tensor | None = None) -> Tensor:
    """The condition number: the `p` norm of each matrix times that of its inverse."""
    p = 2 if p is None else p
    if p not in _ORDERS:
        raise RuntimeError(f"linalg.cond got an invalid norm type: {p}")
    matrices_of("linalg.cond", input, square=p not in (2, -2))
    if not input._layout.numel:
        return deliver(input.new_zeros(input._shape[:-2]), out)
    if p in _BY_SINGULAR_VALUES:
        sizes = svdvals(input)
        if p == "nuc":
            return deliver(sizes.sum(-1) * sizes.reciprocal().sum(-1), out)
        largest, smallest = sizes[..., :1], sizes[..., -1:]
        return deliver((largest / smallest if p == 2 else smallest / largest).squeeze(-1), out)
    result = matrix_norm(input, p) * matrix_norm(inverse_or_nan(input), p)
    return deliver(result.nan_to_num(math.inf, math.inf), out)
