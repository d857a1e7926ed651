"""Giving a tensor names, lining its dims up by them, and merging or cutting dims by name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import TYPE_CHECKING, SupportsIndex

from ..._autograd.graph import record, tracking, unchanged
from ..._core import errors
from ..._core.base import is_tensor
from ..._core.ordering import strided
from ..._core.shape import Names, wrap_dim
from ..._dispatch import light_op
from ..._dispatch.client import Turn, skipping
from .algebra import checked, ellipsis_in, filled_in, is_ellipsis, position_of

if TYPE_CHECKING:
    from ..._tensor import Tensor

Name = str | None | EllipsisType


def set_names(tensor: Tensor, names: Names) -> Tensor:
    """Give this very tensor names that have been checked."""
    if any(names):
        from ..._named import client  # the rules for names load with the first of them

        client.join()
        _require_dense(tensor)._names = names
    elif tensor._names:
        tensor._names = None
    return tensor


def name_in_place(tensor: Tensor, names: Names | None) -> Tensor:
    """What `names=` does in a constructor."""
    return set_names(tensor, () if names is None else checked(names, tensor.ndim))


def _require_dense(tensor: Tensor) -> Tensor:
    if tensor.layout is not strided:
        raise NotImplementedError("a sparse tensor cannot have names: call to_dense() first")
    return tensor


@light_op
def has_names(input: Tensor) -> bool:
    """Whether any dim has a name."""
    return any(input.names)


@light_op
def rename(input: Tensor, /, *names: Name, **changes: str | None) -> Tensor:
    """A view with other names: all of them, some by keyword, or none with `rename(None)`.

    >>> torch.zeros(2, 3, names=("N", "C")).rename(C="channels").names
    ('N', 'channels')
    """
    return view_with(input, _renamed(input.names, names, changes))


@light_op
def rename_(input: Tensor, /, *names: Name, **changes: str | None) -> Tensor:
    """`rename`, in place."""
    return name_in_place(input, _renamed(input.names, names, changes))


@light_op
def refine_names(input: Tensor, *names: Name) -> Tensor:
    """A view that names dims which had no name. `...` stands for the dims that stay as they are.

    >>> torch.zeros(2, 3, 4).refine_names(..., "H", "W").names
    (None, 'H', 'W')
    """
    return view_with(input, _refined(input.names, names))


@light_op
def align_to(input: Tensor, *names: Name) -> Tensor:
    """A view with its dims in this order. A new name makes a dim of size 1; `...` is the rest.

    >>> torch.zeros(2, 3, names=("H", "W")).align_to("C", "W", ...).shape
    torch.Size([1, 3, 2])
    """
    return _aligned(input, names)


@light_op
def align_as(input: Tensor, other: Tensor) -> Tensor:
    """`align_to` the names of `other`, ready to broadcast with it."""
    if not is_tensor(other):
        raise errors.not_a_tensor("align_as", other)
    return align_to(input, *other.names)


def _renamed(old: Names, given: Sequence[object], changes: Mapping[str, str | None]) -> Names:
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


def _refined(old: Names, given: Sequence[object]) -> Names:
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
    view = tensor._view(_require_dense(tensor)._layout)
    if tracking(tensor):
        record(view, "AliasBackward0", (tensor, unchanged))
    return set_names(view, names)


def _aligned(tensor: Tensor, order: Sequence[object]) -> Tensor:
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
    shape = [1 if dim is None else tensor.size(dim) for dim in sources]
    strides = [0 if dim is None else tensor.stride(dim) for dim in sources]
    return set_names(tensor.as_strided(shape, strides), wanted)


Dim = int | str
NamedSize = tuple[str, int] | int


def _position(dim: Dim, names: Names) -> int:
    return position_of(dim, names) if isinstance(dim, str) else wrap_dim(dim, len(names))


def flatten_by_name(
    input: Tensor,
    start_dim: Dim | Sequence[str] = 0,
    end_dim: Dim = -1,
    out_dim: str | None = None,
    *,
    dims: Sequence[str] | None = None,
) -> Tensor:
    """`flatten(dims, out_dim)` or `flatten(start_dim, end_dim, out_dim)`."""
    old, first = input.names, start_dim if dims is None else dims
    if isinstance(first, (SupportsIndex, str)):
        start, end = _position(first, old), _position(end_dim, old)
    else:
        out_dim = end_dim if isinstance(end_dim, str) else out_dim
        places = [_position(dim, old) for dim in first]
        if not places or places != list(range(places[0], places[0] + len(places))):
            raise RuntimeError(
                f"flatten(tensor, dims, out_dim): dims {list(first)} must be consecutive in "
                f"Tensor{list(old)}"
            )
        start, end = places[0], places[-1]
    if out_dim is None and start < end and any(old[start : end + 1]):
        raise RuntimeError(
            f"flatten would lose the names {list(old[start : end + 1])}: name the merged dim, as "
            "in flatten(['H', 'W'], 'pixels'), or drop the names first with rename(None)"
        )
    with skipping(Turn.NAMES):
        result = input.flatten(start, end)
    merged = out_dim or (old[start] if start == end else None)
    names = checked((*old[:start], merged, *old[end + 1 :]), result.ndim)
    return view_with(input, names) if result is input else set_names(result, names)


def unflatten_by_name(input: Tensor, dim: Dim, sizes: Sequence[NamedSize]) -> Tensor:
    """`unflatten(dim, [(name, size), ...])`."""
    old = input.names
    dim = _position(dim, old)
    pairs = [size if isinstance(size, (tuple, list)) else (None, size) for size in sizes]
    if any(len(pair) != 2 or not isinstance(pair[1], SupportsIndex) for pair in pairs):
        raise TypeError(f"unflatten(): expected sizes or (name, size) pairs, but got {sizes!r}")
    with skipping(Turn.NAMES):
        result = input.unflatten(dim, [size for _, size in pairs])
    new = [name for name, _ in pairs]
    if old[dim] and not any(new):
        raise RuntimeError(
            f"unflatten would lose the name '{old[dim]}': give (name, size) pairs, or drop the "
            "names first with rename(None)"
        )
    return set_names(result, checked((*old[:dim], *new, *old[dim + 1 :]), result.ndim))
