"""What a tensor can say about itself, and reading its values out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from .._core.shape import Shape as Ints
from . import _layout
from ._device import Device, device_for
from ._dtype import FROM_CORE, DType, read_dtype
from ._errors import Error
from ._layout import Layout, Storage
from ._shape import Dim, Shape, Sizes, of_rank, read_dim, read_int

if TYPE_CHECKING:
    from ._tensor import Tensor


def dims(t: Tensor) -> Sizes:
    """The size of each dim."""
    return Sizes(t._core._shape)


def shape(t: Tensor) -> Shape:
    """The sizes, as a `Shape`."""
    return Shape(t._core._shape)


def _sizes(t: Tensor, rank: int) -> Ints:
    return of_rank(rank, t._core._shape)


def dims0(t: Tensor) -> Ints:
    """Check that this is a scalar, and give `()`."""
    return _sizes(t, 0)


def dims1(t: Tensor) -> int:
    """The length of a vector."""
    return _sizes(t, 1)[0]


def dims2(t: Tensor) -> Ints:
    """The two sizes of a matrix."""
    return _sizes(t, 2)


def dims3(t: Tensor) -> Ints:
    """The sizes of a tensor of rank 3."""
    return _sizes(t, 3)


def dims4(t: Tensor) -> Ints:
    """The sizes of a tensor of rank 4."""
    return _sizes(t, 4)


def dims5(t: Tensor) -> Ints:
    """The sizes of a tensor of rank 5."""
    return _sizes(t, 5)


def dim(t: Tensor, dim: Dim) -> int:
    """The size of one dim. PyTorch's `dim()` is `rank()` here."""
    sizes = t._core._shape
    return sizes[read_dim("dim", dim, sizes)]


def rank(t: Tensor) -> int:
    """The number of dims."""
    return len(t._core._shape)


def elem_count(t: Tensor) -> int:
    """The number of elements."""
    return t._core._layout.numel


def normalize_axis(t: Tensor, axis: int) -> int:
    """An axis that may be negative, counted from the front."""
    axis, limit = read_int("normalize_axis", axis), rank(t)
    if not -limit <= axis < limit:
        raise Error(f"axis {axis} is too {'small' if axis < 0 else 'large'}, tensor rank {limit}")
    return axis % limit


def dtype(t: Tensor) -> DType:
    """The type of the elements."""
    return FROM_CORE[t._core._dtype]


def device(t: Tensor) -> Device:
    """Where the buffer lives."""
    return device_for(t._core._device)


def stride(t: Tensor) -> Sizes:
    """How far one step along each dim moves in the buffer."""
    return Sizes(t._core._layout.strides)


def layout(t: Tensor) -> Layout:
    """The shape, strides and start offset."""
    return Layout(t._core._layout)


def is_contiguous(t: Tensor) -> bool:
    """Whether the elements follow each other in row-major order, from any offset."""
    return _layout.is_row_major(t._core._layout)


def is_fortran_contiguous(t: Tensor) -> bool:
    """Whether the elements follow each other in column-major order, from any offset."""
    return _layout.is_column_major(t._core._layout)


def storage_and_layout(t: Tensor) -> tuple[Storage, Layout]:
    """The whole buffer, and how this tensor looks at it."""
    return Storage(t._core), layout(t)


def strided_index(t: Tensor) -> Iterator[int]:
    """The buffer position of each element, in row-major order.

    >>> list(torch.candle.Tensor.zeros((2, 3), torch.candle.DType.U8).t().strided_index())
    [0, 3, 1, 4, 2, 5]
    """
    return t._core._layout.positions()


def strided_blocks(t: Tensor) -> Iterator[tuple[int, int]]:
    """The same positions as runs of neighbours, each a `(start, length)`."""
    starts, length = t._core._layout, 1
    if starts.numel == 0:
        return iter(())
    while starts.shape and (starts.shape[-1] == 1 or starts.strides[-1] == length):
        length *= starts.shape[-1]
        starts = starts.select(len(starts.shape) - 1, 0)
    return ((start, length) for start in starts.positions())


def _read_out(t: Tensor, rank: int, dtype: DType | None) -> object:
    _sizes(t, rank)
    core = t._core
    if dtype is not None and read_dtype(f"to_vec{rank}", dtype) is not core._dtype:
        raise Error(f"unexpected dtype, expected: {dtype}, got: {FROM_CORE[core._dtype]}")
    return core._numbers.tolist()


def to_scalar(t: Tensor, dtype: DType | None = None) -> float:
    """The number in a tensor of rank 0. `dtype` is checked, and never converts."""
    return cast("float", _read_out(t, 0, dtype))


def to_vec1(t: Tensor, dtype: DType | None = None) -> list[float]:
    """The numbers in a vector. `dtype` is checked, and never converts."""
    return cast("list[float]", _read_out(t, 1, dtype))


def to_vec2(t: Tensor, dtype: DType | None = None) -> list[list[float]]:
    """The rows of a matrix. `dtype` is checked, and never converts."""
    return cast("list[list[float]]", _read_out(t, 2, dtype))


def to_vec3(t: Tensor, dtype: DType | None = None) -> list[list[list[float]]]:
    """The numbers in a tensor of rank 3. `dtype` is checked, and never converts."""
    return cast("list[list[list[float]]]", _read_out(t, 3, dtype))
