"""Reading a tensor of either front end, one element at a time, and leaving it as it was."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ParamSpec, TypeGuard

import numpy as np

from .._core import errors
from .._core.base import is_tensor
from .._core.casting import Number, cast_array, decode
from .._core.devices import CPU, move
from .._core.dtypes import DType
from .._core.layout import row_major
from .._core.ordering import strided
from .._core.shape import Shape, wrap_dim
from .._core.tracebacks import entry_point
from .._kernels.quiet import quiet
from ._blocks import Heading, Note
from ._numerals import short
from ._picture import Picture

if TYPE_CHECKING:
    from typing import TypeAlias

    from .._tensor import Tensor
    from ..candle import Tensor as CandleTensor
    from ..candle._shape import Dim

    AnyTensor: TypeAlias = Tensor | CandleTensor

Params = ParamSpec("Params")

# An op on up to this many elements is quick enough to run just for its refusals.
REHEARSED = 2**16


def is_candle(value: object) -> TypeGuard[CandleTensor]:
    """Whether `value` is a tensor of the dialect. Asking does not load the dialect."""
    return is_tensor(getattr(value, "_core", None))


def is_any_tensor(value: object) -> TypeGuard[AnyTensor]:
    return is_tensor(value) or is_candle(value)


def is_sparse(value: object) -> TypeGuard[Tensor]:
    return is_tensor(value) and value.layout is not strided


class UndrawableError(TypeError):
    """The tensor has no strides to draw, or no values."""


def explains_undrawable(draw: Callable[Params, Picture]) -> Callable[Params, Picture]:
    """Make a drawing function answer such a tensor with a picture that says what to do."""

    @entry_point
    @functools.wraps(draw)
    def explaining(*args: Params.args, **kwargs: Params.kwargs) -> Picture:
        try:
            return draw(*args, **kwargs)
        except UndrawableError as error:
            return Picture("Nothing to draw", Note(str(error)))

    return explaining


class Subject:
    """A dense tensor to draw, under a name. `core` has its elements, and no names or history."""

    def __init__(self, op: str, tensor: object, name: str) -> None:
        self.name = name
        self.dim_names: Sequence[str | None] = ()
        self.candle: CandleTensor | None = None
        if is_candle(tensor):
            self.candle, plain = tensor.detach(), tensor._core
        elif not is_tensor(tensor):
            raise errors.not_a_tensor(f"viz.{op}", tensor)
        elif tensor.layout is not strided:
            raise UndrawableError(
                f"{name} is sparse ({tensor.layout}), so it has no strides to draw. Draw "
                f"{name}.to_dense(), or see what it stores with viz.layout({name})."
            )
        elif tensor.is_meta:
            raise UndrawableError(
                f"{name} is on the meta device. It has shape {tensor._shape} and strides "
                f"{tensor.stride()}, but no values to draw. Draw a tensor that is on the CPU."
            )
        else:
            self.dim_names, plain = tensor.names if tensor.has_names() else (), tensor
        self.core = plain._alias()
        self.layout = plain._layout
        self.shape = self.layout.shape
        self.dtype = plain._dtype

    def number(self, index: Shape, dtype: DType | None = None) -> Number:
        """The element at `index`, cast to `dtype` if one is given."""
        return read(self.core._array[(*index, None)], self.dtype, dtype)

    def values(self) -> np.ndarray:
        """All the numbers, on the host, for reading only."""
        return decode(move(self.core._array, CPU), self.dtype)

    def text(self, index: Shape, dtype: DType | None = None) -> str:
        """The element at `index`, short enough for a cell."""
        return short(self.number(index, dtype))

    def at(self, index: Shape) -> str:
        """How the element at `index` is written in code."""
        return subscripted(self.name, index)

    def axis(self, dim: int) -> str:
        return axis_name(dim, self.dim_names)

    def dim(self, op: str, dim: Dim | str, added: int = 0) -> int:
        """A dim in this tensor's own front end, from the front. `added` counts new dims."""
        if isinstance(dim, str):
            if dim not in self.dim_names or added:
                raise RuntimeError(f"viz.{op}(): {self.name} has no dim named {dim!r} to use")
            return self.dim_names.index(dim)
        if self.candle is None:
            return wrap_dim(dim, len(self.shape) + added)  # type: ignore[arg-type]  # refuses a D
        from ..candle._shape import read_dim

        return read_dim(op, dim, self.shape, added)

    def heading(self, *facts: tuple[str, object]) -> Heading:
        """The name, the shape and any names of dims, and then `facts`."""
        names = [("names", tuple(self.dim_names))] if self.dim_names else []
        return Heading(self.name, [("shape", self.shape), *names, *facts], self.dim_names)


def read(stored: np.ndarray, dtype: DType, target: DType | None = None) -> Number:
    """The one number in an array of `dtype`'s stored form, cast to `target` if one is given."""
    stored = move(stored, CPU)
    if target is not None and target is not dtype:
        stored, dtype = quiet().run(cast_array, stored, dtype, target), target
    number: Number = quiet().run(decode, stored, dtype).item()
    return number


def axis_name(dim: int, names: Sequence[str | None]) -> str:
    return (names[dim] if names else None) or f"dim {dim}"


def index_letters(rank: int) -> list[str]:
    return list("ijklmn"[:rank]) if rank <= 6 else [f"i{dim}" for dim in range(rank)]


def unravel(position: int, shape: Shape) -> Shape:
    """The index of the element that comes at `position`, counting row by row."""
    steps = row_major(shape).strides
    return tuple(position // step % size for step, size in zip(steps, shape, strict=True))


def subscripted(name: str, index: Sequence[object]) -> str:
    """`name[1, 2]`, or just the name for the one element of a 0-d tensor."""
    return f"{name}[{', '.join(map(str, index))}]" if index else name


def packed(index: Shape) -> str:
    """An index in as few characters as will do."""
    return ",".join(map(str, index)) or "()"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
