"""`flatten` and `unflatten`, which take the names of the dims that they make."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import SupportsIndex

from .._core.shape import Names, wrap_dim
from .._ops.views import reshaping
from .._tensor import Tensor
from .names import checked, position_of
from .renaming import view_with
from .tensor import with_names

Dim = int | str


def _position(dim: Dim, names: Names) -> int:
    return position_of(dim, names) if isinstance(dim, str) else wrap_dim(dim, len(names))


def flatten(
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
    plain = input._unwrapped()
    result = plain.flatten(start, end)
    merged = out_dim or (old[start] if start == end else None)
    names = checked((*old[:start], merged, *old[end + 1 :]), result.ndim)
    return view_with(plain, names) if result is plain else with_names(result, names)


def unflatten(input: Tensor, dim: Dim, sizes: Sequence[tuple[str, int] | int]) -> Tensor:
    """`unflatten(dim, [(name, size), ...])`."""
    old = input.names
    dim = _position(dim, old)
    pairs = [size if isinstance(size, (tuple, list)) else (None, size) for size in sizes]
    if any(len(pair) != 2 or not isinstance(pair[1], SupportsIndex) for pair in pairs):
        raise TypeError(f"unflatten(): expected sizes or (name, size) pairs, but got {sizes!r}")
    result = input._unwrapped().unflatten(dim, [size for _, size in pairs])
    new = [name for name, _ in pairs]
    if old[dim] and not any(new):
        raise RuntimeError(
            f"unflatten would lose the name '{old[dim]}': give (name, size) pairs, or drop the "
            "names first with rename(None)"
        )
    return with_names(result, checked((*old[:dim], *new, *old[dim + 1 :]), result.ndim))


BY_NAME: dict[object, Callable[..., Tensor]] = {
    reshaping.flatten: flatten,
    reshaping.unflatten: unflatten,
}
