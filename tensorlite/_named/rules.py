"""The ways in which an op can treat names. `table.py` says which op follows which.

A rule takes the call, with dims already turned into positions, and gives the result's names. It
runs before the op, so a clash changes nothing. Names line up with the result from the right.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsIndex, cast

from .._core.base import is_tensor
from .._core.shape import Dims, Names, spread_ints, wrap_dim, wrap_dims
from .._ops.names.algebra import is_ellipsis, of_product, unify
from .._tensor import Tensor


@dataclass
class Call:
    """An op's arguments by name, and the tensors among them in order, without `out`."""

    arguments: dict[str, object]
    tensors: list[Tensor]

    @property
    def names(self) -> Names:
        return self.tensors[0].names

    def dim(self, key: str) -> int:
        return wrap_dim(cast("int", self.arguments[key]), len(self.names))

    def dims(self, key: str, spread: str | None = None) -> tuple[int, ...]:
        """The dims that one argument, or else `*spread`, lists. No dims at all means every dim."""
        given = self.arguments[key]
        if spread and self.arguments[spread]:
            given = spread_ints(key, cast("tuple[Dims, ...]", self.arguments[spread]))
        if given is None or isinstance(given, bool) or given in ((), []):  # `var(False)`
            return tuple(range(len(self.names)))
        return wrap_dims(cast("Dims", given), len(self.names))

    def without(self, dims: tuple[int, ...]) -> Names:
        return tuple(name for dim, name in enumerate(self.names) if dim not in dims)


Rule = Callable[[Call], Names | None]  # None: this form of the call has no rule


def nameless(call: Call) -> Names:
    return ()


def kept(call: Call) -> Names:
    return call.names


def unified(call: Call) -> Names:
    return unify(*[tensor.names for tensor in call.tensors])


def selected(call: Call) -> Names | None:
    return None if any(index.has_names() for index in call.tensors[1:]) else call.names


def inserted(call: Call) -> Names:
    """`index_add(input, dim, index, source)`: the index lines up with nothing."""
    return unify(call.names, call.tensors[-1].names)


def compared(call: Call) -> Names:
    unified(call)
    return ()


def joined(call: Call) -> Names:
    return unify(*[tensor.names for tensor in call.tensors], action="cat")


def reduced(call: Call) -> Names:
    return call.names if call.arguments.get("keepdim") else call.without(call.dims("dim"))


def extreme(call: Call) -> Names:
    """`max(x, dim)` reduces, and `max(x, y)` is pointwise."""
    return unified(call) if len(call.tensors) > 1 else reduced(call)


def squeezed(call: Call) -> Names:
    shape = call.tensors[0].shape
    return call.without(tuple(dim for dim in call.dims("dim", "dims") if shape[dim] == 1))


def unsqueezed(call: Call) -> Names:
    dim = wrap_dim(cast("int", call.arguments["dim"]), len(call.names) + 1)
    return (*call.names[:dim], None, *call.names[dim:])


def transposed(call: Call) -> Names:
    first, second = call.dim("dim0"), call.dim("dim1")
    swap = {first: second, second: first}
    return tuple(call.names[swap.get(dim, dim)] for dim in range(len(call.names)))


def backwards(call: Call) -> Names:
    return call.names[::-1]


def last_two_swapped(call: Call) -> Names:
    return call.names[:-2] + call.names[-2:][::-1]


def permuted(call: Call) -> Names:
    return tuple(call.names[dim] for dim in call.dims("dims", "order"))


def moved(call: Call) -> Names:
    moved = call.dims("source")
    names = list(call.without(moved))
    for place, dim in sorted(zip(call.dims("destination"), moved, strict=False)):
        names.insert(place, call.names[dim])
    return tuple(names)


def diagonal(call: Call) -> Names:
    return (*call.without((call.dim("dim1"), call.dim("dim2"))), None)


def product(call: Call) -> Names:
    *added, left, right = (tensor.names for tensor in call.tensors)
    return unify(*added, of_product(left, right))


def linear(call: Call) -> Names:
    input, weight, *bias = (tensor.names for tensor in call.tensors)
    return unify(of_product(input, weight[::-1]), *bias)


def _is_position(item: object) -> bool:
    is_number = isinstance(item, SupportsIndex) and not isinstance(item, bool)
    return (
        is_number and not getattr(item, "ndim", 0) and "bool" not in str(getattr(item, "dtype", ""))
    )


def indexed(call: Call) -> Names | None:
    """A position removes its dim and a slice keeps it. Lists and masks have no rule."""
    key = call.arguments["key"]
    items = key if isinstance(key, tuple) else (key,)
    consumed = sum(item is not None and not is_ellipsis(item) for item in items)
    remaining, names = list(call.names), cast("list[str | None]", [])
    for item in items:
        if item is None:
            names.append(None)
            continue
        if not (item is ... or isinstance(item, slice) or _is_position(item)):
            return None
        count = max(len(call.names) - consumed, 0) if item is ... else 1
        names += [] if _is_position(item) else remaining[:count]
        del remaining[:count]
    return (*names, *remaining)


def assigned(call: Call) -> Names | None:
    key, value = call.arguments["key"], call.arguments["value"]
    value_names = value.names if is_tensor(value) else ()
    if key is False:  # nothing is written
        return ()
    if is_tensor(key) and key.shape == call.tensors[0].shape and not any(value_names):
        unify(call.names, key.names)
    elif (target := indexed(call)) is not None:
        unify(target, value_names)
    else:
        return None
    return ()
