"""Reductions that ask which elements are not zero."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes
from ..._core.shape import Dims, Shape
from ..._dispatch import light_op
from ..._kernels.sums import total
from ..writes import check_out, deliver
from .axis_keyword import takes_axis
from .driver import over_dims

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["all", "any", "count_nonzero"]


def _truth_test(
    name: str, input: Tensor, dim: Dims | None, keepdim: bool, out: Tensor | None
) -> Tensor:
    over = over_dims(input, dim, keepdim)
    values = input._numbers
    # Here alone, PyTorch takes an empty list of dims at its word.
    dims: Shape = () if isinstance(dim, (tuple, list)) and not dim else over.dims
    test: Callable[..., np.ndarray] = getattr(values, name)
    dtype = dtypes.uint8 if input._dtype is dtypes.uint8 else dtypes.bool_
    if out is not None:
        check_out(out)
        dtype = out._dtype
        if dtype not in (dtypes.bool_, dtypes.uint8):
            raise RuntimeError(f"{name} only supports bool tensor for result, got: {dtype._label}")
    return deliver(input._from_values(test(dims, keepdims=over.keepdim), dtype), out)


@takes_axis
@light_op
def all(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """Whether no element is zero, over `dim` or over everything.

    Args:
        input: the tensor.
        dim: the dim or tuple of dims to reduce, also called `axis`. By default, all.
        keepdim: keep them with size 1, so that the result broadcasts with `input`.
        out: a tensor to write the result into.

    The result is a new tensor without those dims: shape (2, 3) gives (3,) with `dim=0`. It fails if
    a dim is out of range.

    >>> torch.tensor([[True, False], [True, True]]).all(1)
    tensor([False,  True])
    """
    return _truth_test("all", input, dim, keepdim, out)


@takes_axis
@light_op
def any(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """Whether some element is not zero, over `dim` or over everything."""
    return _truth_test("any", input, dim, keepdim, out)


@light_op
def count_nonzero(input: Tensor, dim: Dims | None = None) -> Tensor:
    """How many elements are not zero, over `dim` or over everything."""
    over = over_dims(input, dim, False)
    return over.result(input, over.fold(total, input, nonzero_mask), dtypes.int64)


def nonzero_mask(values: np.ndarray) -> np.ndarray:
    result: np.ndarray = values != 0
    return result
