"""What a node of the autograd graph remembers of the call that made it.

A node knows only its `grad_fn` name, and one call may make several nodes. This record says what
the user called, and on what. It holds no tensor, so it keeps nothing alive, and a call that made no
node pays only for two looks at the `clock`.

Keeping the arguments, and the gradients of a backward walk, would add a quarter to the time of a
graph of scalars. So those details end after a program's first nodes, unless a reader wants more.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import TYPE_CHECKING, TypeAlias, cast
from weakref import ref

from .._core.base import TensorBase
from .._core.devices import CPU
from .._core.ordering import strided
from .client import Arguments, Keywords, Op

if TYPE_CHECKING:
    from .._core.shape import Shape
    from .._tensor import Tensor

# The op, the clock when it was called, its arguments as `kept`, and the keywords of the last ones.
# These are plain tuples, which are several times cheaper to make than any class.
Call: TypeAlias = tuple[Op, int, list[object] | None, tuple[str, ...]]
# A tensor among the arguments: a weak reference, the birth of its node, its shape and `snapshot`.
Operand: TypeAlias = "tuple[ref[object], int | None, Shape, object]"

_FEW = 6  # elements
_PLAIN_TYPES = frozenset({bool, float, int, str})


class _Clock:
    __slots__ = ("details_end", "now")

    def __init__(self) -> None:
        self.now = -1  # the birth of the youngest node
        self.details_end: float = 10_000


clock = _Clock()


def snapshot(tensor: Tensor) -> object:
    """The numbers of a tensor as `tolist` gives them, if they are few. Else None."""
    if prod(tensor._shape) > _FEW or tensor.layout is not strided or tensor._device is not CPU:
        return None
    return tensor._numbers.tolist()


def kept(values: Iterable[object]) -> list[object]:
    """A tensor becomes an `Operand` and a sequence a list. Of the rest, numbers and text stay."""
    records: list[object] = []
    for value in values:
        if isinstance(value, TensorBase):
            node = value._node
            value = ref(value), node and node.birth, value._shape, snapshot(cast("Tensor", value))
        elif type(value) not in _PLAIN_TYPES:
            value = kept(value) if isinstance(value, (list, tuple)) else None
        records.append(value)
    return records


def remember(result: object, op: Op, since: int, args: Arguments, kwargs: Keywords) -> None:
    """Give a result's new node its call. An outer op ends later, so it has the last word."""
    if isinstance(result, TensorBase):
        node = result._node
        if node is None or node.birth <= since or not node.targets:  # a leaf came from no op
            return
        if since >= clock.details_end:
            node.call = op, since, None, ()
        else:
            node.call = op, since, kept((*args, *kwargs.values()) if kwargs else args), (*kwargs,)
    elif isinstance(result, (list, tuple)):
        for each in result:
            remember(each, op, since, args, kwargs)
