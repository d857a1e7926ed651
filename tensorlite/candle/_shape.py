"""Shapes and dims: what they look like in Candle, and reading them from arguments."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .._core.shape import INT64_LIMIT
from .._core.shape import Shape as Ints
from ._errors import CompileError, Error, unexpected_rank, wrong_type


class Sizes(tuple[int, ...]):
    """A tuple that prints as a Rust slice does, and so also equals a list."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __repr__(self) -> str:
        return repr(list(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (tuple, list)) and tuple(self) == tuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class Shape(Sizes):
    """A tensor's sizes.

    >>> Shape((2, 3)), Shape((2, 3)).elem_count()
    ([2, 3], 6)
    """

    __slots__ = ()

    @classmethod
    def from_dims(cls, dims: ShapeLike) -> Shape:
        """The shape with these sizes."""
        return cls(read_shape("from_dims", dims))

    def dims(self) -> Sizes:
        """The size of each dim."""
        return Sizes(self)

    def dim(self, dim: Dim) -> int:
        """The size of one dim."""
        return self[read_dim("dim", dim, self)]

    def dims0(self) -> Ints:
        """Check that this is a scalar's shape, and give `()`."""
        return of_rank(0, self)

    def dims1(self) -> int:
        """The length of a vector."""
        return of_rank(1, self)[0]

    def dims2(self) -> Ints:
        """The two sizes of a matrix."""
        return of_rank(2, self)

    def dims3(self) -> Ints:
        """The sizes, if there are 3."""
        return of_rank(3, self)

    def dims4(self) -> Ints:
        """The sizes, if there are 4."""
        return of_rank(4, self)

    def dims5(self) -> Ints:
        """The sizes, if there are 5."""
        return of_rank(5, self)

    def stride_contiguous(self) -> Sizes:
        """The strides of a contiguous tensor of this shape."""
        return Sizes(math.prod(self[dim + 1 :]) for dim in range(len(self)))

    def extend(self, additional_dims: ShapeLike) -> Shape:
        """This shape with more dims at its end."""
        return Shape((*self, *read_shape("extend", additional_dims)))

    def rank(self) -> int:
        """The number of dims."""
        return len(self)

    def elem_count(self) -> int:
        """The product of the sizes."""
        return math.prod(self)


@dataclass(frozen=True, slots=True, repr=False)
class D:
    """A dim counted from the end: `D.Minus1`, `D.Minus2` or `D.Minus(n)`. `-n` means the same."""

    _steps: int
    Minus1: ClassVar[D]
    Minus2: ClassVar[D]

    def __repr__(self) -> str:
        return f"Minus{self._steps}" if self._steps in (1, 2) else f"Minus({self._steps})"

    @staticmethod
    def Minus(n: int) -> D:  # noqa: N802 (Candle's name)
        """The `n`th dim from the end."""
        return D(read_size("D.Minus", n))


D.Minus1, D.Minus2 = D(1), D(2)

Dim = int | D
Dims = Dim | Sequence[Dim]
ShapeLike = int | Sequence[int]
ShapeWithHole = int | Sequence[int | tuple[()]]


def read_int(op: str, value: object, wanted: str = "an int") -> int:
    if isinstance(value, bool) or not isinstance(value, (int, np.integer)):
        raise wrong_type(op, wanted, value)
    return int(value)


def read_size(op: str, value: object) -> int:
    """A size, a position or a count: Rust's `usize`."""
    size = value if type(value) is int else read_int(op, value)
    if not 0 <= size < INT64_LIMIT:
        raise wrong_type(op, "an int that is not negative and is below 2**63", size)
    return size


def read_shape(op: str, shape: object) -> Ints:
    sizes = shape if isinstance(shape, (tuple, list)) else (shape,)
    return tuple([read_size(op, size) for size in sizes])


def fill_shape(op: str, shape: ShapeWithHole, count: int) -> Ints:
    """Read a shape that may have one hole, `()` or -1, to fill so that it has `count` elements."""
    sizes: list[int] = []
    hole = None
    for size in shape if isinstance(shape, (tuple, list)) else (shape,):
        if type(size) is int and size >= 0:
            sizes.append(size)
        elif not _is_hole(op, size):
            sizes.append(read_size(op, size))
        elif hole is None:
            hole = len(sizes)
        else:
            raise CompileError(f"{op}: a shape has at most one hole, got {shape}")
    if hole is None:
        return tuple(sizes)
    known = math.prod(sizes)
    if known == 0 or count % known:
        spec = (*sizes[:hole], (), *sizes[hole:])
        raise Error(f"cannot reshape tensor {'with' if known else 'of'} {count} elements to {spec}")
    sizes.insert(hole, count // known)
    return tuple(sizes)


def _is_hole(op: str, size: object) -> bool:
    return size == () if isinstance(size, tuple) else read_int(op, size) == -1


def read_dim(op: str, dim: object, shape: Ints, added: int = 0) -> int:
    """`dim` counted from the front. `added` is 1 for an op that inserts a dim."""
    rank = len(shape) + added
    if type(dim) is int and 0 <= dim < rank:
        return dim
    if isinstance(dim, D):
        given, position = -dim._steps, rank - dim._steps
    else:
        given = read_int(op, dim, "one dim: an int or a D")
        position = given + rank if given < 0 else given
    if not 0 <= position < rank:
        raise Error(f"{op}: dimension index {given} out of range for shape {list(shape)}")
    return position


def read_dims(op: str, dims: Dims, shape: Ints) -> Ints:
    """One dim or several distinct ones, counted from the front."""
    if not isinstance(dims, (tuple, list)):
        return (read_dim(op, dims, shape),)
    found = [read_dim(op, dim, shape) for dim in dims]
    if len(set(found)) < len(found):
        raise Error(f"{op}: duplicate dim index {found} for shape {list(shape)}")
    return tuple(found)


def of_rank(rank: int, shape: Ints) -> Ints:
    """`shape`, which must have `rank` dims."""
    if len(shape) != rank:
        raise unexpected_rank(rank, shape)
    return tuple(shape)


def with_size(shape: Ints, dim: int, size: int) -> Ints:
    """`shape` with another size at `dim`."""
    return (*shape[:dim], size, *shape[dim + 1 :])
