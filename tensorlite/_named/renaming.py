"""Giving a tensor names, and lining its dims up by them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .._autograd.graph import record, tracking, unchanged
from .._core.shape import Names
from .._tensor import Tensor
from .names import checked, ellipsis_in, filled_in, is_ellipsis
from .tensor import require_dense, with_names


def renamed(old: Names, given: Sequence[object], changes: Mapping[str, str | None]) -> Names:
    """The names that `rename(*given, **changes)` asks for."""
    if given and changes:
        raise RuntimeError("rename: give either all the names by position, or changes by keyword")
    for name in changes:
        if name not in old:
            raise RuntimeError(
                f"rename: Tried to rename dim '{name}' to dim {changes[name]} in "
                f"Tensor[{old}] but dim '{name}' does not exist"
            )
    if changes:
        return checked([changes.get(name, name) if name else None for name in old], len(old))
    if len(given) == 1 and given[0] is None:
        return (None,) * len(old)
    return filled_in("rename", given, old)


def refined(old: Names, given: Sequence[object]) -> Names:
    """The names that `refine_names(*given)` asks for. Only an unnamed dim may change."""
    new = filled_in("refine_names", given, old)
    for dim, (before, after) in enumerate(zip(old, new, strict=True)):
        if before is not None and before != after:
            raise RuntimeError(
                f"refine_names: cannot coerce Tensor{list(old)} to Tensor{list(new)} because "
                f"{before!r} is {'different from' if after else 'more specific than'} {after!r} "
                f"at index {dim}"
            )
    return new


def view_with(tensor: Tensor, names: Names) -> Tensor:
    """The same elements under other names."""
    source = require_dense(tensor)._unwrapped()
    view = source._view(source._layout)
    if tracking(source):
        record(view, "AliasBackward0", (source, unchanged))
    return with_names(view, names)


def aligned(tensor: Tensor, order: Sequence[object]) -> Tensor:
    """A view with its dims in `order`, and a dim of size 1 for each name that it lacks."""
    old, place = tensor.names, ellipsis_in("align_to", order)
    listed = [name for name in order if not is_ellipsis(name)]
    if None in listed and place is not None:
        raise RuntimeError(f"align_to: the desired order {list(order)} may not have a None")
    wanted = checked(listed, len(listed))
    sources = [old.index(name) if name and name in old else None for name in wanted]
    rest = [dim for dim in range(len(old)) if dim not in sources]
    if place is not None:
        sources[place:place] = rest
        wanted = (*wanted[:place], *[old[dim] for dim in rest], *wanted[place:])
    elif rest and old[rest[0]] is None:
        raise RuntimeError(
            f"align_to: All input dims must be named. Found unnamed dim at index {rest[0]} of "
            f"Tensor{list(old)}"
        )
    elif rest:
        raise RuntimeError(
            f"align_to: Cannot find dim '{old[rest[0]]}' from Tensor{list(old)} in desired "
            f"alignment {list(wanted)}."
        )
    plain = tensor._unwrapped()
    shape = [1 if dim is None else plain.size(dim) for dim in sources]
    strides = [0 if dim is None else plain.stride(dim) for dim in sources]
    return with_names(plain.as_strided(shape, strides), wanted)
