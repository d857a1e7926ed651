"""Layout: where each element of a tensor lives in its flat storage.

Element `[i, j, ...]` is at position `offset + i * strides[0] + j * strides[1] + ...`. That sum is
all there is to a view. Transposing swaps two strides, slicing moves the offset, broadcasting sets
a stride to 0, and no element moves. Nothing in this file ever sees data.

>>> matrix = row_major((2, 3))
>>> matrix
Layout(shape=(2, 3), strides=(3, 1), offset=0)
>>> matrix.transpose(0, 1)
Layout(shape=(3, 2), strides=(1, 3), offset=0)
>>> matrix.select(0, 1)
Layout(shape=(3,), strides=(1,), offset=3)
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from .shape import INT64_LIMIT, Shape, check_shape, fill_hole, wrap_dim

# Layouts never change, and a program makes the same few again and again. Arguments must be plain
# ints, because 1, 1.0 and True are one key.
remembered = lru_cache(maxsize=2048)


class Layout:
    """A shape, a stride for each dim, and an offset. Strides and offset count elements."""

    __slots__ = ("end", "is_contiguous", "is_row_major", "numel", "offset", "shape", "strides")

    def __init__(self, shape: Shape, strides: Shape, offset: int = 0) -> None:
        check_shape(shape)
        if not all(0 <= step < INT64_LIMIT for step in (*strides, offset)):
            raise RuntimeError(
                "strides and offset must be non-negative and fit in 64 bits, but got "
                f"strides {list(strides)} and offset {offset}"
            )
        self.shape = shape
        self.strides = strides
        self.offset = offset
        self.numel = math.prod(shape)
        # One past the last position used: how long a storage must be.
        self.end = self.position([size - 1 for size in shape]) + 1 if self.numel else 0
        packed = _row_major_strides(shape)
        self.is_row_major = strides == packed
        # Looser: a stride does not matter if it is never taken.
        self.is_contiguous = self.numel == 0 or all(
            size == 1 or stride == wanted
            for size, stride, wanted in zip(shape, strides, packed, strict=True)
        )

    def __repr__(self) -> str:
        return f"Layout(shape={self.shape}, strides={self.strides}, offset={self.offset})"

    # Where things are

    def position(self, index: Shape | list[int]) -> int:
        """Where in the storage the element at `index` is."""
        return self.offset + sum(i * stride for i, stride in zip(index, self.strides, strict=True))

    def positions(self) -> Iterator[int]:
        """The position of every element, in the order that they print."""
        return map(self.position, product(*map(range, self.shape)))

    def _moving_dims(self) -> list[tuple[int, int]]:
        """The (stride, size) of each dim that is longer than 1, smallest stride first."""
        return sorted(dim for dim in zip(self.strides, self.shape, strict=True) if dim[1] > 1)

    @remembered
    def is_dense(self) -> bool:
        """Whether the elements fill a stretch of the storage exactly once, in any order."""
        covered = 1
        for stride, size in self._moving_dims():
            if stride != covered:
                return self.numel == 0
            covered *= size
        return True

    @remembered
    def is_expanded(self) -> bool:
        """Whether a stride of 0 makes several elements share one position."""
        return self.numel > 0 and any(stride == 0 for stride, _ in self._moving_dims())

    @remembered
    def may_overlap(self) -> bool:
        """False if each stride jumps past all that the smaller ones reach, so none can collide."""
        reach = 0
        for stride, size in self._moving_dims():
            if stride <= reach:
                return self.numel > 0
            reach += (size - 1) * stride
        return False

    # Taking a part: the offset moves

    @remembered
    def narrow(self, dim: int, start: int, length: int, step: int = 1) -> Layout:
        """Keep `length` elements of `dim`, from `start`, `step` apart. The caller checks bounds."""
        stride = self.strides[dim]
        return Layout(
            _replace(self.shape, dim, length),
            _replace(self.strides, dim, stride * step),
            self.offset + start * stride,
        )

    @remembered
    def select(self, dim: int, index: int) -> Layout:
        """Fix `dim` at `index`, and so remove it. The caller checks bounds."""
        offset = self.offset + index * self.strides[dim]
        return Layout(_replace(self.shape, dim), _replace(self.strides, dim), offset)

    @remembered
    def diagonal(self, shift: int, row_dim: int, column_dim: int) -> Layout:
        """Replace two dims by a last one that takes a step along both at once."""
        first_row, first_column = max(-shift, 0), max(shift, 0)
        length = max(min(self.shape[row_dim] - first_row, self.shape[column_dim] - first_column), 0)
        row_stride, column_stride = self.strides[row_dim], self.strides[column_dim]
        skipped = first_row * row_stride + first_column * column_stride if length else 0
        rest = [dim for dim in range(len(self.shape)) if dim not in (row_dim, column_dim)]
        return Layout(
            (*[self.shape[dim] for dim in rest], length),
            (*[self.strides[dim] for dim in rest], row_stride + column_stride),
            self.offset + skipped,
        )

    # Reordering: sizes and strides move together

    @remembered
    def permute(self, dims: Shape) -> Layout:
        """List the dims in another order."""
        shape = tuple(self.shape[dim] for dim in dims)
        return Layout(shape, tuple(self.strides[dim] for dim in dims), self.offset)

    @remembered
    def transpose(self, dim0: int, dim1: int) -> Layout:
        """Swap two dims."""
        rank = len(self.shape)
        dim0, dim1 = wrap_dim(dim0, rank), wrap_dim(dim1, rank)
        swap = {dim0: dim1, dim1: dim0}
        return self.permute(tuple(swap.get(dim, dim) for dim in range(rank)))

    # Dims of size 1: their stride is never taken

    @remembered
    def squeeze(self, dims: Shape) -> Layout:
        """Remove those of `dims` that have size 1."""
        kept = tuple(dim for dim, size in enumerate(self.shape) if size != 1 or dim not in dims)
        return self.permute(kept)

    @remembered
    def unsqueeze(self, dim: int) -> Layout:
        """Insert a dim of size 1, with the stride that would step over what follows it."""
        rank = len(self.shape)
        dim = wrap_dim(dim, rank + 1)
        stride = self.shape[dim] * self.strides[dim] if dim < rank else 1
        return Layout(_insert(self.shape, dim, 1), _insert(self.strides, dim, stride), self.offset)

    # Repeating: several elements share a position

    @remembered
    def expand(self, sizes: Shape) -> Layout:
        """Stretch dims of size 1, and add dims in front, with a stride of 0. -1 keeps a size."""
        added = len(sizes) - len(self.shape)
        if added < 0:
            raise RuntimeError(
                f"expand({list(self.shape)}, size={list(sizes)}): the number of sizes provided "
                f"({len(sizes)}) must be greater or equal to the number of dimensions in the "
                f"tensor ({len(self.shape)})"
            )
        shape: Shape = ()
        strides: Shape = ()
        for dim, wanted in reversed(list(enumerate(sizes))):
            if dim >= added:
                size, stride = self.shape[dim - added], self.strides[dim - added]
                wanted = size if wanted == -1 else wanted
            else:
                size, stride = 1, shape[0] * strides[0] if shape else 0
            if wanted < 0 or size not in (1, wanted):
                raise RuntimeError(
                    f"The expanded size of the tensor ({wanted}) must match the existing size "
                    f"({size}) at non-singleton dimension {dim}.  Target sizes: {list(sizes)}.  "
                    f"Tensor sizes: {list(self.shape)}"
                )
            shape, strides = (wanted, *shape), (stride if size == wanted else 0, *strides)
        return Layout(shape, strides, self.offset)

    @remembered
    def unfold(self, dim: int, size: int, step: int) -> Layout:
        """Slide a window along `dim`: `dim` counts the windows, and a new last dim walks one."""
        if not self.shape:
            return Layout((size,), (1,), self.offset)
        windows, stride = (self.shape[dim] - size) // step + 1, self.strides[dim]
        return Layout(
            (*_replace(self.shape, dim, windows), size),
            (*_replace(self.strides, dim, stride * step), stride),
            self.offset,
        )

    # Regrouping: possible only where the elements are evenly spaced

    @remembered
    def view(self, shape: Shape) -> Layout | None:
        """The same elements in the same order under a new shape, or None if that needs a copy.

        One stride can only describe evenly spaced elements. So the new dims may cut up each
        evenly spaced run as they like, but none may span two runs.
        """
        shape = fill_hole(shape, self.numel)
        if self.numel == 0:
            strides = self.strides if shape == self.shape else _row_major_strides(shape)
            return Layout(shape, strides, self.offset)
        unplaced = list(shape)
        strides = ()
        for length, spacing in self._runs():
            covered = 1
            while unplaced and (covered < length or unplaced[-1] == 1):
                strides = (covered * spacing, *strides)
                covered *= unplaced.pop()
            if covered != length:
                return None
        return Layout(shape, strides, self.offset)

    def _runs(self) -> Iterator[tuple[int, int]]:
        """The (length, spacing) of each group of dims that acts as one dim, last group first."""
        length, spacing = 1, self.strides[-1] if self.shape else 1
        for size, stride in zip(reversed(self.shape), reversed(self.strides), strict=True):
            if size != 1 and stride != length * spacing:
                yield length, spacing
                length, spacing = 1, stride
            length *= size
        yield length, spacing


@remembered
def row_major(shape: Shape) -> Layout:
    """The layout of a new tensor: the last dim's elements are neighbours, with no gaps."""
    check_shape(shape)
    return Layout(shape, _row_major_strides(shape))


def _row_major_strides(shape: Shape) -> Shape:
    strides = [1] * len(shape)
    for dim in reversed(range(len(shape) - 1)):
        strides[dim] = strides[dim + 1] * max(shape[dim + 1], 1)
    return tuple(strides)


def _replace(values: Shape, dim: int, *new: int) -> Shape:
    return (*values[:dim], *new, *values[dim + 1 :])


def _insert(values: Shape, dim: int, new: int) -> Shape:
    return (*values[:dim], new, *values[dim:])
