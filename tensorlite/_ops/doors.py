"""The methods that lead to what stands above the ops. Each imports that on first use."""

from __future__ import annotations

from collections.abc import Sequence
from types import EllipsisType
from typing import TYPE_CHECKING

from .._core import errors
from .._core.base import is_tensor
from .._core.shape import Names

if TYPE_CHECKING:
    from .._tensor import Tensor

Name = str | None | EllipsisType


def tensor_class() -> type[Tensor]:
    """For the rare op that has no tensor to build its result through: `torch.add(1, 2)`."""
    from .._tensor import Tensor

    return Tensor


def name_in_place(tensor: Tensor, names: Names | None) -> Tensor:
    """What `names=` does in a constructor."""
    from .._named.names import checked
    from .._named.tensor import set_names

    rank = tensor.ndim
    return set_names(tensor, (None,) * rank if names is None else checked(names, rank))


def unflatten_by_name(input: Tensor, dim: int, sizes: Sequence[tuple[str, int] | int]) -> Tensor:
    """`unflatten` with (name, size) pairs, on a tensor that has no names yet."""
    from .._named.regrouping import unflatten

    return unflatten(input, dim, sizes)


def has_names(input: Tensor) -> bool:
    """Whether any dim has a name."""
    return any(input.names)


def rename(input: Tensor, /, *names: Name, **changes: str | None) -> Tensor:
    """A view with other names: all of them, some by keyword, or none with `rename(None)`.

    >>> torch.zeros(2, 3, names=("N", "C")).rename(C="channels").names
    ('N', 'channels')
    """
    from .._named.renaming import renamed, view_with

    return view_with(input, renamed(input.names, names, changes))


def rename_(input: Tensor, /, *names: Name, **changes: str | None) -> Tensor:
    """`rename`, in place."""
    from .._named.renaming import renamed

    return name_in_place(input, renamed(input.names, names, changes))


def refine_names(input: Tensor, *names: Name) -> Tensor:
    """A view that names dims which had no name. `...` stands for the dims that stay as they are.

    >>> torch.zeros(2, 3, 4).refine_names(..., "H", "W").names
    (None, 'H', 'W')
    """
    from .._named.renaming import refined, view_with

    return view_with(input, refined(input.names, names))


def align_to(input: Tensor, *names: Name) -> Tensor:
    """A view with its dims in this order. A new name makes a dim of size 1; `...` is the rest.

    >>> torch.zeros(2, 3, names=("H", "W")).align_to("C", "W", ...).shape
    torch.Size([1, 3, 2])
    """
    from .._named.renaming import aligned

    return aligned(input, names)


def align_as(input: Tensor, other: Tensor) -> Tensor:
    """`align_to` the names of `other`, ready to broadcast with it."""
    if not is_tensor(other):
        raise errors.not_a_tensor("align_as", other)
    return align_to(input, *other.names)


def as_html(input: Tensor) -> str | None:
    """The picture that a notebook shows, or None for plain text."""
    from ..viz._notebook import tensor_html

    return tensor_html(input)


class DoorMethods:
    __slots__ = ()

    align_as = align_as
    align_to = align_to
    has_names = has_names
    refine_names = refine_names
    rename = rename
    rename_ = rename_
    _repr_html_ = as_html
