"""`x[key]`, `x[key] = value` and the other operators of a container."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

import numpy as np

from ..._autograd.graph import tracking
from ..._core.base import is_tensor
from ..._core.casting import SCALAR_TYPES, as_number, cast_number, checked_number
from ..._core.devices import move
from ..._core.layout import Layout
from ..._core.shape import INT64_LIMIT
from ..._dispatch import light_op, op
from ..views.driver import record_part
from ..writes import safe_to_read
from . import driver
from .driver import number_for
from .index_put_take import check_mask_shape, pick, place, record_place
from .masked_fill_select import check_mask_dtype, fill_in_place
from .subscripts import MASK_DTYPES, Subscript, parse

if TYPE_CHECKING:
    from ..._tensor import Tensor

_GRAD_FN_NAMES = {
    "select": "SelectBackward0",
    "narrow": "SliceBackward0",
    "unsqueeze": "UnsqueezeBackward0",
}


@light_op
def getitem(input: Tensor, key: object) -> Tensor:
    """`input[key]`: a view for ints, slices, None and `...`; a copy for tensors, lists and bools.

    >>> x = torch.arange(12).view(3, 4)
    >>> x[1, ::2], x[1, ::2].stride()
    (tensor([4, 6]), (2,))
    >>> x[[0, 2], [1, 3]], x[x > 9]
    (tensor([ 1, 11]), tensor([10, 11]))
    """
    layout = driver.fast_path(input._layout, key)
    if layout is not None and not tracking(input):
        return input._view(layout)
    subscript = parse(input, key)
    if not subscript.indexes:
        return _view(input, subscript, "SliceBackward0" if type(key) is slice else "AliasBackward0")
    return pick(_view_or_input(input, subscript), subscript.dims, subscript.indexes)


def _view(input: Tensor, subscript: Subscript, name: str) -> Tensor:
    """The view that a subscript's basic items make. The last cut, if any, names its `grad_fn`."""
    view, cuts = input._view(subscript.layout), subscript.cuts

    def cut_again(layout: Layout) -> Layout:
        for method, args in cuts:
            layout = method(layout, *args)
        return layout

    if tracking(input):
        record_part(view, _GRAD_FN_NAMES[cuts[-1][0].__name__] if cuts else name, input, cut_again)
    return view


def _view_or_input(input: Tensor, subscript: Subscript) -> Tensor:
    return _view(input, subscript, "AliasBackward0") if subscript.cuts else input


@op
def setitem(input: Tensor, key: object, value: object) -> None:
    """`input[key] = value`, for a number or a tensor that broadcasts to `input[key]`.

    >>> x = torch.zeros(2, 3)
    >>> x[0], x[1, [0, 2]] = 1, torch.tensor([2.0, 3.0])
    >>> x
    tensor([[1., 1., 1.],
            [2., 0., 3.]])
    """
    layout = driver.fast_path(input._layout, key)
    values = value if is_tensor(value) else input._new(_stored_number(value, input), input._dtype)
    if layout is not None and not tracking(input, values):
        _overwrite(input._view(layout), values)
    elif key is not False:
        subscript = parse(input, None if key is True else key)
        target, dims, indexes = _view_or_input(input, subscript), subscript.dims, subscript.indexes
        if not indexes:
            _overwrite(target, values)
        elif len(indexes) == 1 and indexes[0]._dtype in MASK_DTYPES and values.numel() == 1:
            _fill_under_mask(target, dims[0], indexes[0], values)
        else:
            place(target, dims, indexes, _without_leading_ones(values))


def _stored_number(value: object, input: Tensor) -> np.ndarray:
    dtype = input._dtype
    if not isinstance(value, (int, float, np.integer)):
        kind = "numpy." * isinstance(value, (np.ndarray, np.generic)) + type(value).__name__
        raise TypeError(f"can't assign a {kind} to a torch.{dtype._label}Tensor")
    if not isinstance(value, float) and not -INT64_LIMIT <= int(value) < INT64_LIMIT:
        raise ValueError(f"Overflow when unpacking long long: {value} needs over 64 bits")
    # PyTorch lets a narrow float overflow to infinity here, though not in `fill_`.
    store = checked_number if dtype._codec is None else cast_number
    return move(store(as_number(value), dtype), input._device)


def _without_leading_ones(values: Tensor) -> Tensor:
    """An assignment ignores the dims of size 1 in front of its values."""
    shape = values._shape
    while shape and shape[0] == 1:
        shape = shape[1:]
    return values if len(shape) == len(values._shape) else values.view(shape)


def _overwrite(target: Tensor, values: Tensor) -> None:
    shape, given = target._shape, values._shape
    if given == shape:
        target.copy_(values)
    elif not given and not target._layout.is_expanded():
        target.fill_(values)
    else:
        values = _without_leading_ones(values)
        if len(values._shape) > len(shape):
            raise RuntimeError(
                f"expand(torch.{values._dtype._label}Tensor{{{list(values._shape)}}}, "
                f"size={list(shape)}): the number of sizes provided ({len(shape)}) must be greater "
                f"or equal to the number of dimensions in the tensor ({len(values._shape)})"
            )
        target.copy_(values.expand(shape))


def _fill_under_mask(target: Tensor, dim: int, mask: Tensor, value: Tensor) -> None:
    """`x[mask] = one_value`, which needs no list of positions, and casts the value."""
    check_mask_shape(mask._shape, dim, target._shape)
    check_mask_dtype("masked_fill_", mask)
    value = _without_leading_ones(value)
    trailing = (1,) * (len(target._shape) - dim - len(mask._shape))
    where = move(safe_to_read(mask, target), target._device).reshape(mask._shape + trailing)
    fill_in_place(target, where, number_for("index_put_", value, target), value)
    if tracking(target, value):
        record_place(target, [dim], [mask], value, accumulate=False)


@light_op
def delitem(input: Tensor, key: object) -> NoReturn:
    """A tensor's size is fixed, so `del input[key]` is refused."""
    raise TypeError("Tensor does not support deleting items")


@light_op
def contains(input: Tensor, element: object) -> bool:
    """`element in input`: whether any element equals it."""
    if not (is_tensor(element) or isinstance(element, SCALAR_TYPES)):
        raise RuntimeError(
            f"Tensor.__contains__ only supports Tensor or scalar, but you passed in a "
            f"{type(element)}."
        )
    return bool(input.eq(element if is_tensor(element) else as_number(element))._array.any())
