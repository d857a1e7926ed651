"""`index(t)[...]`: the elements that a subscript picks, and whether the result is a view."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from .._constructors.sharing import from_numpy
from .._core.base import is_tensor
from .._core.devices import CPU, move
from .._core.layout import row_major
from .._core.shape import Shape
from .._core.tracebacks import entry_point
from .._ops.indexing.driver import check_bounds
from .._ops.indexing.index_put_take import Selection, check_mask_shape
from .._ops.indexing.subscripts import MASK_DTYPES, parse
from ._blocks import Heading, Note
from ._names import names_for
from ._picture import Picture
from ._subject import (
    REHEARSED,
    Subject,
    UndrawableError,
    explains_undrawable,
    is_candle,
    unravel,
)
from ._tracing import Trace, checked, is_too_long_to_check, unchecked_note, zeros_of

if TYPE_CHECKING:
    from .._tensor import Tensor
    from ..candle._subscript import Index
    from ._subject import AnyTensor

_MASK_BLOCK = 2**17
_LONGEST_ITEM = 40  # characters, when the subscript is written out


@entry_point
def index(t: AnyTensor, *, label: str | None = None) -> Indexer:
    """Subscript what this returns as you would `t`, to draw what the subscript picks.

    >>> print(torch.viz.index(torch.tensor([5, 6, 7]))[1:])  # doctest: +ELLIPSIS
    t[1:]: a view
    ...
    """
    [name] = names_for("index", None if label is None else [label], t=[t])
    with suppress(UndrawableError):  # the picture will say so
        Subject("index", t, name)  # refuses what is no tensor now, and not at the brackets
    return Indexer(t, name)


class Indexer:
    """Waits for a subscript."""

    __iter__ = None  # or `list()` would try one subscript after another

    def __init__(self, tensor: AnyTensor, name: str) -> None:
        self._tensor, self._name = tensor, name

    def __repr__(self) -> str:
        return f"Add a subscript to draw it, as in viz.index({self._name})[0, 1:]"

    def __getitem__(self, key: object) -> Picture:
        return _draw_subscript(self._tensor, self._name, key)


class _Picking(NamedTuple):
    """A subscript as a basic key, which makes a view, and a choice among that view's elements."""

    basic_key: object
    shape: Shape
    index_in_view: Callable[[Shape], Shape]
    indexes: list[Tensor]  # none, if the result is the view itself


@explains_undrawable
def _draw_subscript(tensor: AnyTensor, name: str, key: object) -> Picture:
    source = Subject("index", tensor, name)
    picking = _pick(source, key) if source.candle is None else _pick_as_candle(source, key)
    # Cut out of a row-major layout, a position tells which element of the source it was.
    numbered = row_major(source.shape)
    view = parse(source.core._view(numbered), picking.basic_key).layout

    def origin_of(index: Shape) -> Shape:
        return unravel(view.position(picking.index_in_view(index)), source.shape)

    facts: list[tuple[str, object]] = []
    if picking.indexes:
        kind = "a copy"
        why = "Lists, tensors and masks can pick in ways that no strides describe, so the "
        why += f"result has a storage of its own. Writing to it leaves {name} as it is."
    else:
        layout = parse(source.core, picking.basic_key).layout
        kind, facts = "a view", [("strides", layout.strides), ("offset", layout.offset)]
        why = "Ints and slices change only the shape, the strides and the offset, so the result "
        why += f"shares the storage of {name}."
    code = f"{name}[{written(key)}]"
    unchecked = unchecked_note([i for i in picking.indexes if i._dtype not in MASK_DTYPES])
    blocks = Trace(source, picking.shape, origin_of).draw(facts)
    return Picture(code, Heading(code, [("", kind)]), *blocks, Note(why), *unchecked)


def _pick(source: Subject, key: object) -> _Picking:
    key = tuple(map(_plain, key)) if isinstance(key, tuple) else _plain(key)
    subscript = parse(source.core, key)
    sizes = subscript.layout.shape
    if not subscript.indexes:
        return _Picking(key, sizes, lambda index: index, [])

    # The real op works out the shape and refuses what is wrong, from stand-ins for what is long.
    stand_ins: dict[int, Tensor] = {}
    readers: list[tuple[int, Shape, Callable[[Shape], Shape]]] = []
    for dim, item in zip(subscript.dims, subscript.indexes, strict=True):
        if item._dtype in MASK_DTYPES:
            check_mask_shape(item._shape, dim, sizes)
            trues = _Trues(item._array)
            zeros = zeros_of(item.new_zeros(()).long(), (trues.count,))
            stand_ins |= dict.fromkeys(range(dim, dim + item.ndim), zeros)
            readers.append((dim, zeros._shape, trues.find))
        else:
            stand_ins[dim] = zeros_of(item, item._shape) if is_too_long_to_check(item) else item
            readers.append((dim, item._shape, _reader(item, dim, sizes[dim], wraps=True)))
    view = source.core._view(subscript.layout)
    selection = Selection(view, list(stand_ins), list(stand_ins.values()))
    start, stop = selection.first, selection.first + len(selection.block)

    def index_in_view(index: Shape) -> Shape:
        found = dict(zip(selection.kept, index[:start] + index[stop:], strict=True))
        for dim, shape, read in readers:
            own = zip(index[stop - len(shape) : stop], shape, strict=True)
            found.update(enumerate(read(tuple(i if size > 1 else 0 for i, size in own)), dim))
        return tuple(found[dim] for dim in range(len(sizes)))

    return _Picking(key, selection.shape, index_in_view, subscript.indexes)


def _plain(item: object) -> object:
    if isinstance(item, np.ndarray) and item.dtype in (bool, np.int64) and item.flags.carray:
        return from_numpy(item)  # the real op would copy it
    return Subject("index", item, "index").core if is_tensor(item) else item


def _reader(item: Tensor, dim: int, size: int, *, wraps: bool) -> Callable[[Shape], Shape]:
    return lambda index: (checked(int(item._array[index]), dim, size, wraps=wraps),)


def _pick_as_candle(source: Subject, key: object) -> _Picking:
    """In Candle each list selects along its own dim: the lists are not paired up."""
    assert source.candle is not None
    items = key if isinstance(key, tuple) else (key,)
    is_list = [isinstance(item, list) or is_candle(item) for item in items]
    basic_key = tuple(slice(None) if x else item for item, x in zip(items, is_list, strict=True))
    view = source.candle[cast("tuple[Index, ...]", basic_key)]
    shape, readers, indexes = list(view._core._shape), {}, []
    for dim, item in enumerate(x for x in items if not hasattr(x, "__index__") or is_candle(x)):
        if isinstance(item, list) or is_candle(item):
            from ..candle._subscript import read_ids

            ids = read_ids(view, item)._core
            if not is_too_long_to_check(ids):
                check_bounds(ids._array, dim, shape[dim], IndexError)
            readers[dim], shape[dim] = _reader(ids, dim, shape[dim], wraps=False), ids.numel()
            indexes.append(ids)
    if max(source.layout.numel, row_major(tuple(shape)).numel) <= REHEARSED:
        source.candle[cast("Index", key)]

    def index_in_view(index: Shape) -> Shape:
        return tuple(readers[d]((i,))[0] if d in readers else i for d, i in enumerate(index))

    return _Picking(basic_key, tuple(shape), index_in_view, indexes)


class _Trues:
    """Finds a mask's true elements by number, by halving it until a part is short."""

    def __init__(self, flags: np.ndarray, count: int | None = None) -> None:
        self._flags = flags
        if count is None:
            once = flags[tuple(slice(None if stride else 1) for stride in flags.strides)]
            count = int(np.count_nonzero(once)) * (flags.size // max(once.size, 1))
        self.count = count

    @cached_property
    def _halves(self) -> tuple[_Trues, _Trues]:
        dim = next(dim for dim, size in enumerate(self._flags.shape) if size > 1)
        front, back = np.array_split(self._flags, 2, dim)
        first = _Trues(front)
        return first, _Trues(back, self.count - first.count)

    @cached_property
    def _listed(self) -> np.ndarray:
        return move(np.flatnonzero(self._flags), CPU)

    def _position(self, number: int) -> int:
        if self._flags.size <= _MASK_BLOCK:
            return int(self._listed[number])
        front, back = self._halves
        if number < front.count:
            return front._position(number)
        return front._flags.size + back._position(number - front.count)

    def find(self, index: Shape) -> Shape:
        return unravel(self._position(index[0]), self._flags.shape)


def written(key: object) -> str:
    """A subscript as it would be typed."""
    if isinstance(key, tuple):
        return ", ".join(map(_written_item, key)) or "()"
    return _written_item(key)


def _written_item(item: object) -> str:
    if isinstance(item, slice):
        bounds = [item.start, item.stop] + [item.step] * (item.step is not None)
        return ":".join("" if bound is None else _written_item(bound) for bound in bounds)
    if is_candle(item):
        item = item._core
    if is_tensor(item) or isinstance(item, np.ndarray):
        if math.prod(item.shape) <= _LONGEST_ITEM and len(str(item.tolist())) <= _LONGEST_ITEM:
            return str(item.tolist())
        return f"<{'mask' if 'bool' in str(item.dtype) else 'index'} of shape {tuple(item.shape)}>"
    text = "..." if item is Ellipsis else str(item[:_LONGEST_ITEM] if type(item) is list else item)
    return text if len(text) <= _LONGEST_ITEM else f"{text[:_LONGEST_ITEM]}…"
