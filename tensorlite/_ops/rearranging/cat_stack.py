"""Joining tensors into one."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record_jointly, tracking
from ..._core.layout import Layout, row_major
from ..._core.ordering import channels_last, channels_last_3d
from ..._core.promotion import common_dtype
from ..._core.shape import Shape, wrap_dim
from ..._dispatch import light_op
from ..._kernels.blocks import BLOCK_SIZE
from ..._kernels.moving import join_into
from ..._kernels.quiet import quiet
from ..arguments import tensor_list
from ..views.expand_broadcast import atleast_1d, atleast_2d, atleast_3d
from ..writes import deliver
from . import driver

if TYPE_CHECKING:
    from ..._autograd.graph import Grads
    from ..._tensor import Tensor

__all__ = [
    "cat", "column_stack", "concat", "concatenate", "dstack", "hstack", "row_stack", "stack",
    "vstack",
]  # fmt: skip

# `torch.tensor([])` joins with anything, so that a loop can start from it.
_PLACEHOLDER = (0,)


@light_op
def cat(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Join tensors along a dim that they have. Their other sizes must match.

    Args:
        tensors: a list or tuple of tensors.
        dim: the dim whose sizes add up.
        out: a tensor to write the result into.

    The result is a copy: shapes (2, 3) and (4, 3) give (6, 3). It fails if another size differs, or
    for 0-d tensors, which `stack` can join.

    >>> torch.cat([torch.zeros(2, 1), torch.ones(2, 2)], dim=1)
    tensor([[0., 1., 1.],
            [0., 1., 1.]])
    """
    result = driver.fast_path(tensors, dim)
    if result is None:
        result = _join(tensors, dim)
    if tracking(*tensors):
        _record_cat(result, tensors, dim)
    return result if out is None else deliver(result, out)


def _join(tensors: Sequence[Tensor], dim: int) -> Tensor:
    if isinstance(tensors, (list, tuple)) and not tensors:
        raise ValueError("torch.cat(): expected a non-empty list of Tensors")
    first = tensor_list("cat", tensors)[0]
    shapes = [tensor._layout.shape for tensor in tensors]
    if () in shapes:
        raise RuntimeError(
            f"zero-dimensional tensor (at position {shapes.index(())}) cannot be concatenated"
        )
    dtype, device = common_dtype(tensors), first._device
    parts = [tensor for tensor in tensors if tensor._shape != _PLACEHOLDER]
    if not parts:
        return first._empty(row_major(_PLACEHOLDER), dtype, device)
    dim = wrap_dim(dim, len(parts[0]._shape))
    layout = _layout_like(tensors, _joined_shape(shapes, parts[0]._shape, dim))
    result = first._empty(layout, dtype, device)
    quiet().run(join_into, result._array, dtype, dim, [(t._array, t._dtype) for t in parts])
    return result


def _joined_shape(shapes: Sequence[Shape], model: Shape, dim: int) -> Shape:
    total = 0
    for number, shape in enumerate(shapes):
        if shape == _PLACEHOLDER:
            continue
        if len(shape) != len(model):
            raise RuntimeError(
                f"Tensors must have same number of dimensions: got {len(model)} and {len(shape)}"
            )
        for d, (wanted, size) in enumerate(zip(model, shape, strict=True)):
            if size != wanted and d != dim:
                raise RuntimeError(
                    f"Sizes of tensors must match except in dimension {dim}. Expected size "
                    f"{wanted} but got size {size} for tensor number {number} in the list."
                )
        total += shape[dim]
    return (*model[:dim], total, *model[dim + 1 :])


def _layout_like(tensors: Sequence[Tensor], shape: Shape) -> Layout:
    """Row-major, unless all the tensors are images that keep their channels last."""
    for memory_format in (channels_last, channels_last_3d) if len(shape) > 3 else ():
        if all(_is_ordered(tensor._layout, memory_format._order) for tensor in tensors):
            return memory_format.layout_for(row_major(shape))
    return row_major(shape)


def _is_ordered(layout: Layout, fastest_first: Shape) -> bool:
    if len(layout.shape) != len(fastest_first) or layout.is_row_major:
        return False
    strides = [layout.strides[dim] for dim in fastest_first]
    return strides[0] > 0 and strides == sorted(strides)


def _record_cat(result: Tensor, tensors: Sequence[Tensor], dim: int) -> None:
    dim = wrap_dim(dim, len(result._shape)) if result._shape != _PLACEHOLDER else 0
    sizes = [None if t._shape == _PLACEHOLDER else t._shape[dim] for t in tensors]

    def rule(grads: Sequence[Tensor], needed: tuple[bool, ...]) -> Grads:
        starts = accumulate((size or 0 for size in sizes), initial=0)
        return [
            grads[0].new_zeros(0) if size is None else grads[0].narrow(dim, start, size)
            for size, start in zip(sizes, starts, strict=False)
        ]

    record_jointly([result], "CatBackward0", tensors, rule)


@light_op
def stack(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """Join tensors of one shape along a new dim.

    Args:
        tensors: a list or tuple of tensors.
        dim: where the new dim is in the result.
        out: a tensor to write the result into.

    The result is a copy: four tensors of shape (2, 3) give (4, 2, 3). It fails if the shapes
    differ.

    >>> torch.stack([torch.zeros(2), torch.ones(2)], dim=1)
    tensor([[0., 1.],
            [0., 1.]])
    """
    first = tensor_list("stack", tensors)[0]
    arrays = [tensor._array for tensor in tensors]
    shape, dtype, kind = arrays[0].shape, first._dtype, type(arrays[0])
    dim, alike = wrap_dim(dim, len(shape) + 1), kind is np.ndarray
    for number, array in enumerate(arrays):
        if array.shape != shape:
            raise RuntimeError(
                f"stack expects each tensor to be equal size, but got {list(shape)} at entry 0 "
                f"and {list(array.shape)} at entry {number}"
            )
        alike = alike and type(array) is kind and tensors[number]._dtype is dtype
    if alike and len(shape) < 3 and arrays[0].size <= BLOCK_SIZE // 16:
        stacked = np.array(arrays)
        if dim:
            stacked = stacked.transpose(
                *range(1, dim + 1), 0, *range(dim + 1, len(shape) + 1)
            ).copy()
        result = first._new(stacked, dtype)
    else:
        result = _join(
            [t._on(t._storage, t._layout.unsqueeze(dim), t._dtype) for t in tensors], dim
        )
    if tracking(*tensors):

        def rule(grads: Sequence[Tensor], needed: tuple[bool, ...]) -> Grads:
            return [grads[0].select(dim, i) if need else None for i, need in enumerate(needed)]

        record_jointly([result], "StackBackward0", tensors, rule)
    return result if out is None else deliver(result, out)


@light_op
def hstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join side by side: along dim 1, or end to end for vectors."""
    parts = [atleast_1d(t) for t in tensor_list("hstack", tensors)]
    return cat(parts, 0 if len(parts[0]._shape) == 1 else 1, out=out)


@light_op
def vstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dim 0. A vector is one row."""
    return cat([atleast_2d(t) for t in tensor_list("vstack", tensors)], 0, out=out)


@light_op
def dstack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dim 2. A matrix is one layer."""
    return cat([atleast_3d(t) for t in tensor_list("dstack", tensors)], 2, out=out)


@light_op
def column_stack(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Join along dim 1. A vector is one column."""
    parts = tensor_list("column_stack", tensors)
    return cat([t if len(t._shape) > 1 else t.reshape(t.numel(), 1) for t in parts], 1, out=out)


concat = concatenate = cat
row_stack = vstack
