"""Views that broadcast: a stride of 0 repeats elements without copying them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, overload

from ..._autograd.graph import record, tracking, unchanged
from ..._core import errors
from ..._core.base import is_tensor
from ..._core.shape import Dims, Size, as_ints, broadcast, check_shape, spread_ints
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_shapes", "broadcast_tensors",
    "broadcast_to",
]  # fmt: skip


@light_op
def expand(input: Tensor, *sizes: Dims, size: Dims | None = None) -> Tensor:
    """A view with dims of size 1 stretched, and new dims in front. -1 keeps a size.

    Args:
        input: the tensor.
        sizes, size: the new shape, as `2, 3` or `(2, 3)`.

    Nothing is copied: a stretched dim has stride 0. It fails if a size other than 1 would change.
    For that, and for a result to write to, use `repeat`.

    >>> torch.zeros(3, 1).expand(2, -1, 4).stride()
    (0, 1, 0)
    """
    view = input._view(input._layout.expand(spread_ints("expand", sizes, size)))
    if tracking(input):
        record(view, "ExpandBackward0", (input, unchanged))
    return view


@light_op
def expand_as(input: Tensor, other: Tensor) -> Tensor:
    """`expand` to the shape of `other`."""
    return expand(input, other._shape)


@light_op
def broadcast_to(input: Tensor, size: Sequence[int]) -> Tensor:
    """`expand`, as NumPy spells it."""
    return expand(input, size)


@light_op
def broadcast_shapes(*shapes: Dims) -> Size:
    """The shape that tensors of these shapes broadcast to."""
    checked = [as_ints(shape) for shape in shapes]
    for shape in checked:
        check_shape(shape)
    return Size(broadcast(*checked))


@light_op
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """Views of the tensors, all of their common shape."""
    shape = broadcast(*[tensor._shape for tensor in tensors])
    return tuple(tensor if tensor._shape == shape else expand(tensor, shape) for tensor in tensors)


def _at_least(
    rank: int, given: tuple[Tensor | Sequence[Tensor], ...]
) -> Tensor | tuple[Tensor, ...]:
    def widen(tensor: Tensor | Sequence[Tensor]) -> Tensor:
        if not is_tensor(tensor):
            raise errors.not_a_tensor(f"atleast_{rank}d", tensor)
        if not tensor._shape:
            return tensor.view((1,) * rank)
        if len(tensor._shape) == 1 and rank > 1:
            tensor = tensor.unsqueeze(0)
        return tensor.unsqueeze(-1) if len(tensor._shape) < rank else tensor

    if len(given) == 1 and isinstance(given[0], (tuple, list)):
        return tuple(map(widen, given[0]))
    return widen(given[0]) if len(given) == 1 else tuple(map(widen, given))


@overload
def atleast_1d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Tensor | tuple[Tensor, ...]: ...
@light_op
def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Tensor | tuple[Tensor, ...]:
    """Each tensor as a view with at least one dim."""
    return _at_least(1, tensors)


@overload
def atleast_2d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Tensor | tuple[Tensor, ...]: ...
@light_op
def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Tensor | tuple[Tensor, ...]:
    """Each tensor as a view with at least two dims."""
    return _at_least(2, tensors)


@overload
def atleast_3d(tensor: Tensor, /) -> Tensor: ...
@overload
def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Tensor | tuple[Tensor, ...]: ...
@light_op
def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Tensor | tuple[Tensor, ...]:
    """Each tensor as a view with at least three dims."""
    return _at_least(3, tensors)
