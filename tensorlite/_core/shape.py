"""Shapes and dims: reading them from arguments, and broadcasting them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import index
from typing import SupportsIndex, overload

from . import errors
from .naming import BuiltIntoTorch
from .tracebacks import leaving

Shape = tuple[int, ...]
Dims = int | Sequence[int]
Names = tuple[str | None, ...]

MAX_DIMS = 64
INT64_LIMIT = 2**63


class Size(tuple[int, ...], metaclass=BuiltIntoTorch):
    """A tensor's shape: a tuple of ints.

    >>> torch.Size([2, 3]) + (4,)
    torch.Size([2, 3, 4])
    """

    __slots__ = ()
    _torch_name = "torch.Size"

    def __new__(cls, sizes: Iterable[SupportsIndex] = (), /) -> Size:
        return super().__new__(cls, map(index, sizes))

    def numel(self) -> int:
        """How many elements a tensor of this shape has."""
        return math.prod(self)

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"

    @overload
    def __getitem__(self, key: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, key: slice) -> Size: ...
    def __getitem__(self, key: SupportsIndex | slice) -> int | Size:
        try:
            item = tuple.__getitem__(self, key)
        except Exception as error:
            leaving(error)
            raise
        return item if isinstance(item, int) else Size(item)

    def __add__(self, other: tuple[int, ...]) -> Size:  # type: ignore[override]  # ints only
        return Size(tuple.__add__(self, other))

    def __radd__(self, other: tuple[int, ...]) -> Size:
        return Size(tuple.__add__(other, self)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times: SupportsIndex) -> Size:
        return Size(tuple.__mul__(self, times))

    __rmul__ = __mul__


def as_ints(values: Dims) -> Shape:
    """One int, or a list or tuple of them, as a tuple."""
    return tuple(map(index, values)) if isinstance(values, (tuple, list)) else (_as_int(values),)


def _as_int(value: object) -> int:
    if isinstance(value, SupportsIndex) and not isinstance(value, bool):
        return index(value)
    raise TypeError(f"expected an int or a tuple of ints, but got {type(value).__name__}")


def spread_ints(op: str, spread: tuple[Dims, ...], keyword: Dims | None = None) -> Shape:
    """The ints of a call written as `f(2, 3)`, `f((2, 3))` or `f(size=(2, 3))`."""
    if keyword is None and spread:
        first = spread[0]
        if type(first) is int and len(spread) <= 2 and type(spread[-1]) is int:
            return spread  # type: ignore[return-value]  # just checked
        given = first if len(spread) == 1 and isinstance(first, (tuple, list)) else spread
        return tuple(map(index, given))  # type: ignore[arg-type]  # `index` refuses a sequence
    if keyword is None or spread:
        problem = "got its sizes twice" if spread else "is missing its sizes"
        raise TypeError(f"{op}() {problem}: give them as {op}(2, 3) or {op}((2, 3))")
    return as_ints(keyword)


def check_shape(shape: Shape) -> None:
    """Refuse a shape that no tensor can have."""
    if len(shape) > MAX_DIMS:
        raise RuntimeError(f"a tensor has at most {MAX_DIMS} dims, but this has {len(shape)}")
    if shape and min(shape) < 0:
        raise RuntimeError(
            f"Trying to create tensor with negative dimension {min(shape)}: {list(shape)}"
        )
    if math.prod(size or 1 for size in shape) >= INT64_LIMIT:
        raise RuntimeError(f"Storage size calculation overflowed with sizes={list(shape)}")


def wrap_dim(dim: int, rank: int) -> int:
    """`dim` counted from the front. A 0-d tensor accepts 0 and -1, as in PyTorch."""
    if type(dim) is not int:
        dim = _as_int(dim)
    rank = rank or 1
    if not -rank <= dim < rank:
        raise errors.dim_out_of_range(dim, rank)
    return dim + rank if dim < 0 else dim


def wrap_dims(dims: Dims, rank: int) -> Shape:
    """Several distinct dims counted from the front, in the order given."""
    if not isinstance(dims, (tuple, list)):
        return (wrap_dim(dims, rank),)  # type: ignore[arg-type]  # refuses other sequences
    wrapped = tuple([wrap_dim(dim, rank) for dim in dims])
    if len(set(wrapped)) < len(wrapped):
        repeated = next(dim for dim in wrapped if wrapped.count(dim) > 1)
        raise RuntimeError(f"dim {repeated} appears multiple times in the list of dims")
    return wrapped


@lru_cache(maxsize=1024)
def broadcast(*shapes: Shape) -> Shape:
    """Line the shapes up from the right, and stretch the sizes that are 1 or missing."""
    result: Shape = ()
    for shape in shapes:
        rank = max(len(result), len(shape))
        sizes = [1] * (rank - len(result)) + list(result)
        for dim, size in zip(reversed(range(rank)), reversed(shape), strict=False):
            if sizes[dim] == 1:
                sizes[dim] = size
            elif size not in (1, sizes[dim]):
                raise errors.cannot_broadcast(sizes[dim], size, dim)
        result = tuple(sizes)
    return result


def fill_hole(shape: Shape, numel: int) -> Shape:
    """`shape` with its -1, if it has one, replaced so that it has `numel` elements."""
    if any(size < -1 for size in shape):
        raise RuntimeError(f"invalid shape dimension {min(shape)} in shape {list(shape)}")
    if shape.count(-1) > 1:
        raise RuntimeError("only one dimension can be inferred")
    known = math.prod(size for size in shape if size != -1)
    if -1 not in shape and known == numel:
        return shape
    if -1 in shape and known and numel % known == 0:
        return tuple(numel // known if size == -1 else size for size in shape)
    if -1 in shape and known == numel == 0:
        raise RuntimeError(
            f"cannot reshape tensor of 0 elements into shape {list(shape)} because the "
            "unspecified dimension size -1 can be any value and is ambiguous"
        )
    raise RuntimeError(f"shape '{list(shape)}' is invalid for input of size {numel}")
