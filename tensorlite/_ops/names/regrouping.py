"""`flatten` and `unflatten`, which take the names of the dims that they make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, SupportsIndex

from ..._core.shape import Names, wrap_dim
from ..._dispatch.client import Turn, skipping
from .algebra import checked, position_of
from .rename_align import set_names, view_with

if TYPE_CHECKING:
    from ..._tensor import Tensor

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
    if isinstance(first, (int, str)):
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
