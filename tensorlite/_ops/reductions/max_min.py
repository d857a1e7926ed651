"""The largest and smallest elements, and where they are. A NaN beats every number."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, wraps
from operator import index
from typing import TYPE_CHECKING, NamedTuple, cast, overload

from ..._autograd.graph import record, record_jointly, tracking
from ..._core import dtypes, errors
from ..._core.base import TensorBase, is_tensor
from ..._core.shape import Dims
from ..._dispatch import Function, light_op
from ..._kernels import folds, selection
from ..results import ValuesAndIndices
from ..writes import deliver, deliver_exactly, deliver_named
from . import results
from .axis_keyword import takes_axis
from .driver import EVERY_DIM, Reduction, over_dims, over_one_dim, pick_one, share_among_ties

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["amax", "amin", "aminmax", "argmax", "argmin", "max", "min"]


class _End(NamedTuple):
    """One end of the order, with what finds it."""

    name: str
    reduce: folds.Reducer
    named: type[ValuesAndIndices]


_MAX = _End("max", folds.largest, results.max)
_MIN = _End("min", folds.smallest, results.min)


def _no_dim_given(name: str) -> str:
    return f"{name}(): Expected reduction dim to be specified for input.numel() == 0."


def _extreme_values(name: str, end: _End, input: Tensor, over: Reduction, is_whole: bool) -> Tensor:
    if not over.count:
        if is_whole:
            raise RuntimeError(
                f"{_no_dim_given(name)} Specify the reduction dim with the 'dim' argument."
            )
        over.need_elements(name)
    return over.result(input, over.fold(end.reduce, input))


def _values_only(
    end: _End, input: Tensor, dim: Dims | None, keepdim: bool, out: Tensor | None
) -> Tensor:
    over = over_dims(input, dim, keepdim)
    result = _extreme_values(f"a{end.name}", end, input, over, dim in (None, (), []))
    if tracking(input):
        record(result, f"A{end.name}Backward0", (input, share_among_ties, input, result, over))
    return deliver_exactly(result, out)


@takes_axis
@light_op
def amax(
    input: Tensor, dim: Dims | None = EVERY_DIM, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """The largest values over any dims, without indexes. Ties share the gradient."""
    return _values_only(_MAX, input, dim, keepdim, out)


@takes_axis
@light_op
def amin(
    input: Tensor, dim: Dims | None = EVERY_DIM, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """The smallest values over any dims, without indexes. Ties share the gradient."""
    return _values_only(_MIN, input, dim, keepdim, out)


@light_op
def aminmax(
    input: Tensor,
    *,
    dim: int | None = None,
    keepdim: bool = False,
    out: Sequence[Tensor] | None = None,
) -> results.aminmax:
    """The smallest and the largest values, over `dim` or over everything."""
    over = over_one_dim(input, dim, keepdim)
    ends = [_extreme_values("aminmax", end, input, over, dim is None) for end in (_MIN, _MAX)]
    if tracking(input):

        def rule(
            grads: Sequence[Tensor | None], needed: object, input: Tensor, *ends: Tensor
        ) -> list[Tensor]:
            first, *second = [
                share_among_ties(grad, input, end, over)
                for grad, end in zip(grads, ends, strict=True)
                if grad is not None
            ]
            return [first + second[0] if second else first]

        record_jointly(ends, "AminmaxBackward0", [input], rule, input, *ends)
    return deliver_named(results.aminmax, ends, out)


def _position(
    end: _End, input: Tensor, dim: int | None, keepdim: bool, out: Tensor | None
) -> Tensor:
    over = over_one_dim(input, dim, keepdim)
    if input._dtype is dtypes.bool_:
        raise RuntimeError(f"arg{end.name}(): does not support bool input")
    if not over.count:
        if dim is None:
            raise IndexError(_no_dim_given(f"arg{end.name}"))
        over.need_elements(f"arg{end.name}")
    if dim is None or not over.dims:
        positions = selection.flat_position(input._numbers, end is _MAX)
    else:
        positions = selection.extreme_positions(input._numbers, over.dims[0], end is _MAX)
    result = over.result(input, positions, dtypes.int64)
    return result if out is None else deliver_exactly(result, out)


@takes_axis
@light_op
def argmax(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """The index of the first largest element along `dim`, or in the flattened tensor.

    Args:
        input: the tensor.
        dim: the one dim to reduce, also called `axis`.
        keepdim: keep it with size 1.
        out: a tensor to write the result into.

    The result is a new tensor of int64, without `dim` in its shape: scores of shape (N, C) give
    (N,) with `dim=1`. It fails if `dim` is out of range or empty.

    >>> torch.tensor([[1, 9, 9], [7, 3, 5]]).argmax(1)
    tensor([1, 0])
    """
    return _position(_MAX, input, dim, keepdim, out)


@takes_axis
@light_op
def argmin(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """The index of the first smallest element along `dim`, or in the flattened tensor."""
    return _position(_MIN, input, dim, keepdim, out)


def _reading_dim_keyword(function: Function) -> Function:
    """A tensor in second place is the other operand, but one passed as `dim=` is a dim."""

    @wraps(function)
    def call(*args: object, **kwargs: object) -> object:
        if not kwargs:
            return function(*args)
        if is_tensor(dim := kwargs.get("dim")):
            kwargs["dim"] = index(dim)
        return function(*args, **kwargs)

    return cast("Function", call)


def _any_form(
    end: _End,
    input: Tensor,
    dim: int | Tensor | None,
    keepdim: bool,
    other: Tensor | None,
    out: Tensor | Sequence[Tensor] | None,
) -> Tensor | ValuesAndIndices:
    if isinstance(dim, TensorBase) and other is None:
        dim, other = None, dim
    if dim is not None:
        if other is not None or isinstance(dim, TensorBase) or isinstance(out, TensorBase):
            raise TypeError(f"{end.name}() with a dim takes no other tensor, and two for 'out'")
        over = over_one_dim(input, dim, keepdim)
        over.need_elements(end.name)
        locate = partial(selection.extreme_positions, largest=end is _MAX)
        pair = pick_one(input, over, locate, f"{end.name.title()}Backward0")
        return deliver_named(end.named, pair, out)
    if keepdim or not (out is None or isinstance(out, TensorBase)):
        raise TypeError(f"{end.name}() without a dim takes no 'keepdim', and one tensor for 'out'")
    if other is not None:
        if not isinstance(input, TensorBase):
            raise errors.not_a_tensor(end.name, input)
        return deliver(input.maximum(other) if end is _MAX else input.minimum(other), out)
    over = over_dims(input, None, False)
    result = _extreme_values(end.name, end, input, over, True)
    if tracking(input):
        name = f"{end.name.title()}Backward1"
        record(result, name, (input, share_among_ties, input, result, over))
    return deliver_exactly(result, out)


@overload
def max(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(input: Tensor, other: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def max(input: Tensor, *, other: Tensor, out: Tensor | None = None) -> Tensor: ...
@overload
def max(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> ValuesAndIndices: ...
@overload
def max(
    input: Tensor, *, axis: int, keepdim: bool = False, keepdims: bool = False
) -> ValuesAndIndices: ...
@light_op  # type: ignore[misc]  # `axis` arrives as `dim`
@_reading_dim_keyword
def max(
    input: Tensor,
    dim: int | Tensor | None = None,
    keepdim: bool = False,
    *,
    other: Tensor | None = None,
    out: Tensor | Sequence[Tensor] | None = None,
) -> Tensor | ValuesAndIndices:
    """The largest element, or along `dim` the largest values and their indexes.

    With a second tensor instead of a dim, it is `maximum`.

    Args:
        input: the tensor.
        dim: the one dim to reduce, also called `axis`.
        keepdim: keep it with size 1.
        other: the second tensor, which broadcasts with `input`.
        out: a tensor, or with `dim` a pair of them, to write into.

    With `dim` it gives a pair `(values, indices)` of new tensors, without that dim in their shape.
    It fails if `dim` is out of range or there are no elements.

    >>> torch.tensor([[1, 9], [7, 3]]).max(1)
    torch.return_types.max(
    values=tensor([9, 7]),
    indices=tensor([1, 0]))
    """
    return _any_form(_MAX, input, dim, keepdim, other, out)


@overload
def min(input: Tensor, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(input: Tensor, other: Tensor, /, *, out: Tensor | None = None) -> Tensor: ...
@overload
def min(input: Tensor, *, other: Tensor, out: Tensor | None = None) -> Tensor: ...
@overload
def min(
    input: Tensor, dim: int, keepdim: bool = False, *, out: Sequence[Tensor] | None = None
) -> ValuesAndIndices: ...
@overload
def min(
    input: Tensor, *, axis: int, keepdim: bool = False, keepdims: bool = False
) -> ValuesAndIndices: ...
@light_op  # type: ignore[misc]  # `axis` arrives as `dim`
@_reading_dim_keyword
def min(
    input: Tensor,
    dim: int | Tensor | None = None,
    keepdim: bool = False,
    *,
    other: Tensor | None = None,
    out: Tensor | Sequence[Tensor] | None = None,
) -> Tensor | ValuesAndIndices:
    """The smallest element, in the same three forms as `max`.

    Args:
        input: the tensor.
        dim: the one dim to reduce, also called `axis`.
        keepdim: keep it with size 1.
        other: the second tensor, which broadcasts with `input`.
        out: a tensor, or with `dim` a pair of them, to write into.

    With `dim` it gives a pair `(values, indices)` of new tensors, without that dim in their shape.
    It fails if `dim` is out of range or there are no elements.

    >>> torch.tensor([[1, 9], [7, 3]]).min(1).values
    tensor([1, 3])
    """
    return _any_form(_MIN, input, dim, keepdim, other, out)
