"""Autograd for tensors that share a storage.

Two layouts on one storage say how their elements correspond. So a gradient gets from one to the
other by being written through the first and read through the second, whatever ops made them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._core import dtypes
from .._core.devices import array_module
from .._core.layout import Layout
from .._core.storage import Storage, allocate
from . import messages
from .graph import Leaf, Node, Port, node_of, reachable, record, tracking

if TYPE_CHECKING:
    from .._tensor import Tensor


def _from_zero(first: Layout, second: Layout) -> tuple[Layout, Layout, int]:
    """Both layouts moved to the front of a storage, and how long that must be."""
    if start := min(first.offset, second.offset):
        first = Layout(first.shape, first.strides, first.offset - start)
        second = Layout(second.shape, second.strides, second.offset - start)
    return first, second, max(first.end, second.end)


def carry(values: Tensor, source: Layout, target: Layout) -> Tensor:
    """Add `values` into a zeroed storage through `source`, and read that through `target`."""
    source, target, length = _from_zero(source, target)
    dtype, device = values._dtype, values._device
    if source.may_overlap():
        wide = dtypes.float64  # the terms are added one by one, and there may be many
        storage = allocate(length, wide, device, zeroed=True)
        everywhere = Storage(array_module(device).arange(length, dtype=np.int64))
        positions = everywhere.window(source, dtypes.int64).astype(np.intp)
        array_module(device).add.at(storage.buffer, positions, values._numbers)
        result = values._from_values(storage.window(target, wide).copy(), dtype)
    else:
        storage = allocate(length, dtype, device, zeroed=True)
        storage.window(source, dtype)[...] = values._array
        result = values._on(storage, target, dtype)
    if tracking(values):
        record(result, "AsStridedBackward0", (values, lambda grad: carry(grad, target, source)))
    return result


def _blank_out(values: Tensor, whole: Layout, part: Layout) -> Tensor:
    """A copy of `values`, laid out as `whole`, with zeros wherever `part` looks."""
    whole, part, length = _from_zero(whole, part)
    storage = allocate(length, values._dtype, values._device)
    storage.window(whole, values._dtype)[...] = values._array
    storage.window(part, values._dtype)[...] = 0
    result = values._on(storage, whole, values._dtype)
    if tracking(values):
        record(result, "CopySlices", (values, lambda grad: _blank_out(grad, whole, part)))
    return result


def _move_retention(tensor: Tensor, old: Node | None) -> None:
    """`retain_grad` follows a tensor to its newest node."""
    if old is not None and old.retained is not None and tensor._node is not None:
        tensor._node.retained, old.retained = old.retained, None


def follow_base(view: Tensor) -> None:
    """Bring a view's history up to date after an in-place op has changed its base's."""
    base = view._base
    assert base is not None
    # Switching `requires_grad` on the base, or detaching it, is no write.
    if base._node is not None and not isinstance(base._node, Leaf):
        _check_origin(view, is_written=False)
        old, part, whole = view._node, view._layout, base._layout
        record(view, "AsStridedBackward0", (base, lambda grad: carry(grad, part, whole)))
        _move_retention(view, old)
    view._base_node = base._node


def _check_origin(view: Tensor, *, is_written: bool) -> None:
    """Refuse to rewrite a view's history unless it is a plain chain of views from its base."""
    node = view._node
    while node is not view._base_node:
        if isinstance(node, Leaf) and is_written:
            raise messages.view_of_leaf()
        if node is None or not node.targets:
            if view._base_node is None:  # the base has been detached since
                return
            raise messages.view_from_no_grad(is_written)
        if isinstance(node, Port):
            joint = node.joint
            raise messages.view_from_joint(joint.name, node.position, joint.is_custom, is_written)
        node = node.targets[0]


def check_rewritable(tensor: Tensor) -> None:
    """Refuse a recorded in-place op on a tensor whose history cannot be rewritten."""
    base = tensor._base
    node = node_of(tensor)
    if base is None:
        if isinstance(node, Leaf):
            raise RuntimeError(
                "a leaf Variable that requires grad is being used in an in-place operation."
            )
        return
    if isinstance(base._node, Leaf) and node is not None:
        raise messages.view_of_leaf()
    _check_origin(tensor, is_written=True)


def rewrite_history(tensor: Tensor, result: Tensor) -> None:
    """`tensor` now holds the values of `result`: give it, or its base, that history."""
    node = result._node
    if node is None or not tensor._dtype.is_floating_point:
        return
    if result._dtype is tensor._dtype:
        node.move_result_to(tensor)
    base = tensor._base
    if base is None:
        old, tensor._node, node.dtype = tensor._node, node, tensor._dtype
        _move_retention(tensor, old)
        break_cycles(tensor)
        return
    old, part, whole = base._node, tensor._layout, base._layout
    record(
        base,
        "CopySlices",
        (base, lambda grad: _blank_out(grad, whole, part)),
        (result, lambda grad: carry(grad, whole, part)),
    )
    _move_retention(base, old)
    break_cycles(base)


def break_cycles(tensor: Tensor) -> None:
    """After `y += y.sin()`, y's new history leads to a node that saved y. That node lets it go."""
    since, tensor._saved_since = tensor._saved_since, None
    if since is not None and tensor._node is not None:
        for node in reachable([tensor._node], since):
            node.let_go_of(tensor)
