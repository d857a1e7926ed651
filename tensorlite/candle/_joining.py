"""Joining tensors, and the rearrangements that Candle builds from `cat`, with their strides."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .._core.shape import Shape as Ints
from .._ops.rearranging import cat as core_cat
from .._tensor import Tensor as Core
from ._dtype import DType
from ._errors import Error, Panic, shape_mismatch, unexpected_rank, wrong_type
from ._graph import record
from ._layout import has_even_blocks, is_row_major
from ._operands import check_alike, core_of, cores_of, read_flag
from ._shape import Dim, ShapeLike, read_dim, read_int, read_shape, read_size, with_size
from ._subscript import read_range

if TYPE_CHECKING:
    from ._tensor import Tensor


def cat(tensors: Sequence[Tensor], dim: Dim) -> Tensor:
    """Join tensors of one dtype along `dim`. One tensor comes back as it is.

    >>> Tensor = torch.candle.Tensor
    >>> Tensor.cat([Tensor.new([1, 2]), Tensor.new([3])], 0)
    Tensor[1, 2, 3; i64]
    """
    cores = cores_of("cat", tensors)
    if not cores:
        raise Error("cat expects at least one tensor")
    if len(tensors) == 1:
        return tensors[0].clone()
    dim = read_dim("cat", dim, cores[0]._shape)
    _check_cat_shapes([core._shape for core in cores], dim)
    for core in cores[1:]:
        check_alike("cat", cores[0], core)
    layouts = [core._layout for core in cores]
    if dim and not all(is_row_major(each) or has_even_blocks(each, dim) for each in layouts):
        return cat([part.transpose(0, dim) for part in tensors], 0).transpose(0, dim)
    result = tensors[0]._computed(core_cat(cores, dim))
    if any(part._step for part in tensors):
        edges, start = [], 0
        for part, core in zip(tensors, cores, strict=True):
            edges.append((part, Core.narrow, dim, start, core._shape[dim]))
            start += core._shape[dim]
        record(result, *edges)
    return result


def _check_cat_shapes(shapes: Sequence[Ints], along: int) -> None:
    first = shapes[0]
    for shape in shapes:
        read_dim("cat", along, shape)
    for number, shape in enumerate(shapes, 1):
        if len(shape) != len(first):
            raise unexpected_rank(len(first), shape)
        for other, size in enumerate(shape):
            if other != along and size != first[other]:
                raise Error(
                    f"shape mismatch in cat for dim {other}, shape for arg 1: {list(first)} "
                    f"shape for arg {number}: {list(shape)}"
                )


def stack(tensors: Sequence[Tensor], dim: Dim) -> Tensor:
    """Join tensors of one shape along a new dim."""
    if not cores_of("stack", tensors):
        raise Error("stack expects at least one tensor")
    dim = read_dim("stack", dim, tensors[0]._core._shape, 1)
    return cat([part.unsqueeze(dim) for part in tensors], dim)


def meshgrid(tensors: Sequence[Tensor], xy_indexing: bool) -> list[Tensor]:
    """One grid of coordinates for each vector. `xy_indexing` reverses all the axes."""
    if len(cores_of("meshgrid", tensors)) < 2:
        raise Error("meshgrid expects at least two tensors")
    direction = -1 if read_flag("meshgrid", xy_indexing) else 1
    shape = tuple(vector.dims1() for vector in tensors[::direction])
    ones = (1,) * len(shape)
    grids = [
        repeat(vector.reshape(with_size(ones, dim, shape[dim])), with_size(shape, dim, 1))
        for dim, vector in enumerate(tensors[::direction])
    ]
    return grids[::direction]


def repeat(t: Tensor, shape: ShapeLike) -> Tensor:
    """Tile the tensor. Fewer factors than dims apply to the leading dims."""
    factors = read_shape("repeat", shape)
    added = len(factors) - t.rank()
    result = t.reshape((1,) * added + t._core._shape) if added > 0 else t.clone()
    for dim, factor in enumerate(factors):
        if factor == 0:
            result = result.narrow(dim, 0, 0).force_contiguous()
        else:
            result = cat([result] * factor, dim)
    return result


def roll(t: Tensor, shift: int, dim: Dim) -> Tensor:
    """Move the elements `shift` places along `dim`, and bring those that fall off round."""
    shift, dim = read_int("roll", shift), read_dim("roll", dim, t._core._shape)
    size = t.dim(dim)
    if size == 0:
        raise Panic("attempt to calculate the remainder with a divisor of zero")
    cut = -shift % size
    return cat([t.narrow(dim, cut, size - cut), t.narrow(dim, 0, cut)], dim) if cut else t.clone()


def pad_with_zeros(t: Tensor, dim: Dim, left: int, right: int) -> Tensor:
    """Add zeros before and after the elements along `dim`."""
    left, right = read_size("pad_with_zeros", left), read_size("pad_with_zeros", right)
    if left == right == 0:
        return t.clone()
    core = t._core
    dim = read_dim("pad_with_zeros", dim, core._shape)
    before, after = (
        [t._computed(core.new_zeros(with_size(core._shape, dim, size)))] if size else []
        for size in (left, right)
    )
    return cat([*before, t, *after], dim)


def pad_with_same(t: Tensor, dim: Dim, left: int, right: int) -> Tensor:
    """Repeat the first and the last element along `dim`."""
    left, right = read_size("pad_with_same", left), read_size("pad_with_same", right)
    if left == right == 0:
        return t.clone()
    if t.elem_count() == 0:
        raise Error("cannot use pad_with_same on an empty tensor")
    dim = read_dim("pad_with_same", dim, t._core._shape)
    first, last = t.narrow(dim, 0, 1), t.narrow(dim, t.dim(dim) - 1, 1)
    return cat([*[first] * left, t, *[last] * right], dim)


def slice_scatter(t: Tensor, src: Tensor, dim: Dim, start: int) -> Tensor:
    """A new tensor in which `src` replaces a block along `dim`, from `start`."""
    core_of("slice_scatter", src)
    dim = read_dim("slice-scatter", dim, t._core._shape)
    if dim == 0:
        return slice_scatter0(t, src, start)
    return slice_scatter0(t.transpose(0, dim), src.transpose(0, dim), start).transpose(0, dim)


def slice_scatter0(t: Tensor, src: Tensor, start: int) -> Tensor:
    """`slice_scatter` along the first dim."""
    core, block, start = t._core, core_of("slice_scatter", src), read_size("slice_scatter", start)
    check_alike("slice-scatter", core, block)
    shape = core._shape
    if len(shape) != len(block._shape):
        raise unexpected_rank(len(shape), block._shape)
    length = block._shape[read_dim("slice-scatter", 0, shape)]
    if start + length > shape[0] or shape[1:] != block._shape[1:]:
        raise shape_mismatch("slice-scatter (self, src)", shape, block._shape)
    result = t._computed(_replace_rows(core, block, start))
    if t._step or src._step:
        record(
            result,
            (t, _replace_rows, block.new_zeros(block._shape), start),
            (src, Core.narrow, 0, start, length),
        )
    return result


def _replace_rows(core: Core, block: Core, start: int) -> Core:
    return core_cat([core[:start], block, core[start + block._shape[0] :]])


def slice_assign(t: Tensor, ranges: Sequence[slice], src: Tensor) -> Tensor:
    """A new tensor in which `src` replaces the block that one slice for each dim marks out."""
    shape, block = t._core._shape, core_of("slice_assign", src)._shape
    if not isinstance(ranges, (tuple, list)):
        raise wrong_type("slice_assign", "a list with a slice for each dim", ranges)
    if len(shape) != len(block):
        raise Error(f"slice-assign requires input with the same rank {len(shape)} <> {len(block)}")
    if len(shape) != len(ranges):
        raise Error(
            "slice-assign requires input with the same rank as there are ranges "
            f"{len(shape)} <> {len(ranges)}"
        )
    mask = src.ones_like().to_dtype(DType.U8)
    for dim, (size, length) in enumerate(zip(shape, block, strict=True)):
        start, end = read_range("slice_assign", ranges[dim], size)
        if end <= start:
            raise Error(f"slice-assign: empty range for dim {dim}, {start} {end}")
        if end > size:
            raise Error(f"slice-assign: upper bound is out of range for dim {dim}, {end} {size}")
        if end - start != length:
            raise Error(
                f"slice-assign: the range for dim {dim} ({start}..{end}) does not match the size "
                f"of src {length}"
            )
        src, mask = (pad_with_zeros(part, dim, start, size - end) for part in (src, mask))
    return mask.where_cond(src, t)
