"""The algebra of dimension names. Nothing here sees a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from ..._core import errors
from ..._core.shape import Names


def is_ellipsis(item: object) -> bool:
    return item is ... or (isinstance(item, str) and item == "...")


def checked(names: object, rank: int) -> Names:
    """`names` as a tuple, if they can name the dims of a tensor of this rank."""
    if not isinstance(names, (tuple, list)):
        raise TypeError(f"names must be a tuple of strings and None, not {type(names).__name__}")
    for name in names:
        if name is not None and not isinstance(name, str):
            raise TypeError(f"a dimension's name is a string or None, not {name!r}")
        if name is not None and not name.isidentifier():
            raise RuntimeError(
                "Invalid name: a valid identifier contains only digits, alphabetical characters, "
                f"and/or underscore and starts with a non-digit. got: '{name}'."
            )
        if name is not None and names.count(name) > 1:
            raise RuntimeError(
                f"Cannot construct a tensor with duplicate names. Got names: {list(names)}."
            )
    if len(names) != rank:
        raise RuntimeError(
            f"Number of names ({len(names)}) and number of dimensions in tensor ({rank}) do not "
            f"match. Attempted to create a tensor with names {list(names)}"
        )
    return tuple(names)


def position_of(name: str, names: Names) -> int:
    if name not in names:
        raise errors.no_such_name(name, names)
    return names.index(name)


def ellipsis_in(op: str, given: Sequence[object]) -> int | None:
    """Where the one `...` is, if there is one."""
    places = [place for place, item in enumerate(given) if is_ellipsis(item)]
    if len(places) > 1:
        raise RuntimeError(f"{op}: More than one Ellipsis ('...') found in names ({given}).")
    return places[0] if places else None


def filled_in(op: str, given: Sequence[object], names: Names) -> Names:
    """`given`, with its `...` replaced by the names that those dims have now."""
    place = ellipsis_in(op, given)
    if place is not None:
        after = given[place + 1 :]
        given = [*given[:place], *names[place : max(len(names) - len(after), 0)], *after]
    return checked(given, len(names))


def unify(*operands: Names, action: str = "broadcast") -> Names:
    """Line names up from the right. None matches anything; two different names clash."""
    result: Names = ()
    for names in operands:
        merged: list[str | None] = []
        attempt = f"when attempting to {action} dims {list(result)} and dims {list(names)}"
        for ours, theirs in zip_longest(reversed(result), reversed(names)):
            if ours and theirs and ours != theirs:
                raise RuntimeError(
                    f"Error {attempt}: dim '{ours}' and dim '{theirs}' are at the same position "
                    "from the right but do not match."
                )
            name = ours or theirs
            if ours != theirs and name in result and name in names:
                raise RuntimeError(
                    f"Misaligned dims {attempt}: dim '{name}' appears in a different position "
                    "from the right across both lists."
                )
            merged.insert(0, name)
        result = tuple(merged)
    return result


def of_product(left: Names, right: Names) -> Names:
    """Batch dims unify, and the two dims that are summed over vanish whatever their names."""
    rows, columns = left[-2:-1], right[-1:] if len(right) > 1 else ()
    result = (*unify(left[:-2], right[:-2]), *rows, *columns)
    if any(name and result.count(name) > 1 for name in result):
        raise RuntimeError(
            f"Matrix multiplying Tensor{list(left)} with Tensor{list(right)} would produce output "
            f"tensor with duplicate names {list(result)}. Please rename the input tensors with "
            "`Tensor.rename` to prevent this."
        )
    return result
