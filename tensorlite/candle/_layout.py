"""Where Candle's strides differ from the core's, and the `Layout` and `Storage` that it shows.

They differ only in strides that are never taken: those of an empty tensor, or of a dim of size 1.
"""

from __future__ import annotations

import math

from .._core import layout as core_layout
from .._core.layout import Layout as CoreLayout
from .._core.layout import remembered
from .._core.shape import Shape as Ints
from .._tensor import Tensor as Core
from ._device import Device, device_for
from ._dtype import FROM_CORE, DType
from ._errors import Error
from ._formatting import debug
from ._shape import Dim, Shape, Sizes


@remembered
def packed(shape: Ints, offset: int = 0) -> CoreLayout:
    """A contiguous layout. Unlike the core's, a size of 0 makes the strides before it 0."""
    if offset == 0 and 0 not in shape:
        return core_layout.row_major(shape)
    strides = tuple(math.prod(shape[dim + 1 :]) for dim in range(len(shape)))
    return CoreLayout(shape, strides, offset)


def is_row_major(layout: CoreLayout) -> bool:
    """The core's rule, without its exemption for an empty tensor."""
    if layout.numel:
        return layout.is_contiguous
    dims = zip(layout.shape, layout.strides, packed(layout.shape).strides, strict=True)
    return all(size <= 1 or stride == wanted for size, stride, wanted in dims)


def has_even_blocks(layout: CoreLayout, dim: int) -> bool:
    """Whether the dims from `dim` on are packed, in blocks that lie evenly spaced in the buffer.

    Here even a dim of size 1 must have the stride that is expected of it.
    """
    shape, strides = layout.shape, layout.strides
    return strides[dim:] == packed(shape[dim:]).strides and all(
        strides[outer] == shape[outer + 1] * strides[outer + 1] for outer in range(dim - 1)
    )


def is_column_major(layout: CoreLayout) -> bool:
    return is_row_major(layout.permute(tuple(reversed(range(len(layout.shape))))))


@remembered
def unsqueezed(layout: CoreLayout, dim: int) -> CoreLayout:
    """The new dim takes the stride of the dim that it displaces, or 1 at the end."""
    strides = (*layout.strides, 1)[: dim + 1] + layout.strides[dim:]
    return CoreLayout(layout.unsqueeze(dim).shape, strides, layout.offset)


@remembered
def stretched(layout: CoreLayout, shape: Ints) -> CoreLayout:
    """An added dim has stride 0 even if its size is 1."""
    added = len(shape) - len(layout.shape)
    if added < 0 or any(
        size not in (1, wanted) for size, wanted in zip(layout.shape, shape[added:], strict=True)
    ):
        raise Error(f"cannot broadcast {list(layout.shape)} to {list(shape)}")
    return CoreLayout(shape, (0,) * added + layout.expand(shape[added:]).strides, layout.offset)


def compact(core: Core) -> Core:
    """A computed result as Candle lays it out: contiguous, at offset 0. Copies only if it must."""
    layout = core._layout
    if not layout.numel:
        return core._empty(packed(layout.shape), core._dtype, core._device)
    if layout.is_row_major and layout.offset == 0:
        return core
    return core._copy(packed(layout.shape))


class Layout:
    """A shape, strides and a start offset. Strides and offset count elements."""

    __slots__ = ("_core",)

    def __init__(self, core: CoreLayout, /) -> None:
        self._core = core

    def __getstate__(self) -> tuple[Ints, Ints, int]:
        return self._core.shape, self._core.strides, self._core.offset

    def __setstate__(
        self, state: tuple[Ints, Ints, int] | tuple[None, dict[str, CoreLayout]]
    ) -> None:
        # Format version 1 holds the core's own layout.
        self._core = state[1]["_core"] if len(state) == 2 else CoreLayout(*state)

    def __repr__(self) -> str:
        return (
            f"Layout {{ shape: {self.shape()}, stride: {self.stride()}, "
            f"start_offset: {self.start_offset()} }}"
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def dims(self) -> Sizes:
        """The size of each dim."""
        return Sizes(self._core.shape)

    def dim(self, dim: Dim) -> int:
        """The size of one dim."""
        return self.shape().dim(dim)

    def shape(self) -> Shape:
        """The sizes, as a `Shape`."""
        return Shape(self._core.shape)

    def stride(self) -> Sizes:
        """How far one step along each dim moves in the buffer."""
        return Sizes(self._core.strides)

    def start_offset(self) -> int:
        """Where in the buffer the first element is."""
        return self._core.offset

    def is_contiguous(self) -> bool:
        """Whether the elements follow each other in row-major order, from any offset."""
        return is_row_major(self._core)

    def is_fortran_contiguous(self) -> bool:
        """Whether the elements follow each other in column-major order, from any offset."""
        return is_column_major(self._core)

    def contiguous_offsets(self) -> tuple[int, int] | None:
        """Where the elements start and end in the buffer, or None if they are not contiguous."""
        start = self._core.offset
        return (start, start + self._core.numel) if self.is_contiguous() else None


def whole_buffer(core: Core) -> Core:
    """A flat view of every element in the buffer that `core` looks at."""
    return core._view(packed((core._storage.buffer.nbytes // core._dtype.itemsize,)))


def share_buffer(a: Core, b: Core) -> bool:
    return a._storage.buffer is b._storage.buffer


class Storage:
    """The whole flat buffer behind a tensor. Two are equal if they are the same buffer."""

    __slots__ = ("_core",)

    def __init__(self, core: Core, /) -> None:
        self._core = whole_buffer(core)

    def __repr__(self) -> str:
        return f"{self.device()}({self.dtype()}({debug(self.as_slice(), self.dtype())}))"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Storage) and share_buffer(self._core, other._core)

    def __hash__(self) -> int:
        return id(self._core._storage.buffer)

    def __len__(self) -> int:
        return self._core._layout.numel

    def dtype(self) -> DType:
        """The type of the elements."""
        return FROM_CORE[self._core._dtype]

    def device(self) -> Device:
        """Where the buffer lives."""
        return device_for(self._core._device)

    def as_slice(self) -> list[float]:
        """Every element of the buffer, in memory order."""
        values: list[float] = self._core._numbers.tolist()
        return values
