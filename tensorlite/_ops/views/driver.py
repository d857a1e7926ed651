"""What view ops share: their gradient, and their in-place forms."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..._autograd.aliasing import carry, check_rewritable
from ..._autograd.graph import Leaf, record, tracking
from ..._core.layout import Layout, row_major

if TYPE_CHECKING:
    from ..._tensor import Tensor

_IN_PLACE_NAMES = {
    "TBackward0": "TBackward1",
    "TransposeBackward0": "TransposeBackward1",
    "UnsqueezeBackward0": "UnsqueezeBackward1",
    "SqueezeBackward0": "SqueezeBackward3",
    "SqueezeBackward1": "SqueezeBackward4",
    "SqueezeBackward2": "SqueezeBackward5",
}


def record_part(view: Tensor, name: str, input: Tensor, take: Callable[[Layout], Layout]) -> None:
    """Record a view that `take` cuts from a layout.

    Its gradient is zeros of the input's shape, with `grad` added through the same cut.
    """
    whole = row_major(input._shape)
    part = take(whole)
    record(view, name, (input, lambda grad: carry(grad, part, whole)))


def update_layout(function: Callable[..., Tensor], input: Tensor, *args: object) -> Tensor:
    """The in-place form of a view op: the tensor takes the view's layout, and no element moves."""
    recorded = tracking(input)
    if recorded:
        check_rewritable(input)
    view = function(input, *args)
    input._point_at(input._storage, view._layout, input._dtype)
    input._storage.version += 1
    if recorded:
        assert view._node is not None
        input._node = view._node
        input._node.name = _IN_PLACE_NAMES[input._node.name]
    elif isinstance(input._node, Leaf):
        input._node.shape = input._shape
    return input
