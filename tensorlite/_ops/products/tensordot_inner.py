"""Sums of products over any pairs of dims."""

# ruff: noqa: N803 (matrices have capital names)

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING, SupportsIndex

from ..._autograd.graph import known_as
from ..._core.base import is_tensor
from ..._core.shape import Dims, Shape, wrap_dims
from ..._dispatch import light_op
from ..arguments import check_floating
from ..writes import deliver
from .driver import refuse_bool
from .matmul_dot import dot, mm, vdot

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["inner", "tensordot", "trace"]


@light_op
def tensordot(
    a: Tensor, b: Tensor, dims: int | Tensor | Sequence[Dims] = 2, out: Tensor | None = None
) -> Tensor:
    """Multiply and sum over the last `dims` dims of `a` and the first of `b`, or over two lists.

    >>> torch.tensordot(torch.ones(5, 2, 3), torch.ones(3, 2), ([1, 2], [1, 0]))
    tensor([6., 6., 6., 6., 6.])
    """
    given_a, given_b = _paired_dims(dims, min(len(a._shape), len(b._shape)))
    if len(given_a) != len(given_b):
        raise RuntimeError("both dimension lists should have same length")
    if a._dtype is not b._dtype:
        raise RuntimeError("both inputs should have same dtype")
    dims_a, dims_b = wrap_dims(given_a, len(a._shape)), wrap_dims(given_b, len(b._shape))
    if dims_a and not (a._shape and b._shape):
        raise IndexError("tensordot(): a 0-d tensor has no dimension to contract")
    for pair, (dim_a, dim_b) in enumerate(zip(dims_a, dims_b, strict=True)):
        size_a, size_b = a._shape[dim_a], b._shape[dim_b]
        if size_b == 1 != size_a:
            a = a.sum(dim_a, keepdim=True, dtype=a._dtype)
        elif size_a == 1 != size_b:
            b = b.sum(dim_b, keepdim=True, dtype=b._dtype)
        elif size_a != size_b:
            raise RuntimeError(
                f"contracted dimensions need to match, but first has size {size_a} in dim "
                f"{given_a[pair]} and second has size {size_b} in dim {given_b[pair]}"
            )
    free_a = [dim for dim in range(len(a._shape)) if dim not in dims_a]
    free_b = [dim for dim in range(len(b._shape)) if dim not in dims_b]
    left, right = grouped(a, free_a, dims_a), grouped(b, dims_b, free_b)
    result = mm(left, right) if free_a or free_b else dot(left[0], right[:, 0])
    shape = [a._shape[dim] for dim in free_a] + [b._shape[dim] for dim in free_b]
    return deliver(result.view(shape), out)


def grouped(input: Tensor, *groups: Sequence[int]) -> Tensor:
    """`input` with one dim for each group of its dims. Those in no group have size 1."""
    order = [dim for group in groups for dim in group]
    order += [dim for dim in range(len(input._shape)) if dim not in order]
    sizes = [math.prod(input._shape[dim] for dim in group) for group in groups]
    return input.permute(order).reshape(sizes)


def _paired_dims(dims: int | Tensor | Sequence[Dims], most: int) -> tuple[Shape, Shape]:
    given: object = dims
    if is_tensor(dims):
        given = dims.item() if dims.numel() == 1 else dims.tolist()
    if isinstance(given, (tuple, list)) and len(given) == 2:
        return _read_ints(given[0]), _read_ints(given[1])
    counts = _read_ints(given)
    if len(counts) != 1 or not 0 <= counts[0] <= most:
        raise RuntimeError(
            f"tensordot expects dims to be a count from 0 to {most}, or two lists, but got {given}"
        )
    return tuple(range(-counts[0], 0)), tuple(range(counts[0]))


def _read_ints(given: object) -> Shape:
    items = given if isinstance(given, (tuple, list)) else [given]
    ints = [index(item) for item in items if isinstance(item, SupportsIndex)]
    if isinstance(given, bool) or len(ints) < len(items):
        raise TypeError(f"tensordot(): dims must be a count or two lists of ints, but got {given}")
    return tuple(ints)


@light_op
def inner(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The dot products of all the vectors along the last dim of one with those of the other."""
    left, right = input._shape, other._shape
    if not left or not right:
        return deliver(input * other, out)
    if left[-1] != right[-1]:
        raise RuntimeError(
            "inner() the last dimension must match on both input tensors but got shapes "
            f"{list(left)} and {list(right)}"
        )
    return tensordot(input, other, ([-1], [-1]), out)


@light_op
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1, out: Tensor | None = None) -> Tensor:
    """The dot products of the vectors along `dim`, pair by pair."""
    check_floating("linalg.vecdot", x, narrow=True)
    if x._dtype is not y._dtype:
        raise RuntimeError(
            "linalg.vecdot: Expected x and y to have the same dtype, but found x of type "
            f"{x._dtype._label} and y of type {y._dtype._label} instead"
        )
    if len(x._shape) == 1 and x._shape == y._shape and dim in (0, -1):
        return vdot(x, y, out=out)
    return deliver((x * y).sum(dim), out)


@light_op
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal.

    >>> torch.trace(torch.tensor([[1, 2], [3, 4]]))
    tensor(5)
    """
    if len(input._shape) != 2:
        raise RuntimeError(f"trace: expected a matrix, but got tensor with dim {len(input._shape)}")
    refuse_bool("trace", input._dtype)
    return known_as(input.diagonal().sum(), "TraceBackward0")


@light_op
def linalg_diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """`diagonal`, by default of the last two dims."""
    return A.diagonal(offset, dim1, dim2)
