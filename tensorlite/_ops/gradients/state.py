"""A tensor's own autograd state: whether it is tracked, its `.grad`, its hooks."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING

from ..._autograd.graph import Leaf, node_of
from ..._autograd.inspection import RemovableHandle
from ..._core.base import TensorBase
from ..._core.errors import warn
from ..._core.storage import Storage
from ..._dispatch import light_op
from ..names.algebra import checked, unify

if TYPE_CHECKING:
    from ..._autograd.graph import Hook
    from ..._tensor import Tensor

__all__ = ["detach", "detach_"]


@light_op
def detach(input: Tensor) -> Tensor:
    """The same elements on the same storage, cut off from the graph.

    Args:
        input: the tensor.

    The result has the same shape and is no copy: a write to it changes `input`. For a copy, use
    `x.detach().clone()`.

    >>> w = torch.ones(2, requires_grad=True)
    >>> (w * 2).detach()
    tensor([2., 2.])
    """
    return input._alias()


@light_op
def detach_(input: Tensor) -> Tensor:
    """Cut this tensor off from the graph, which makes it a leaf."""
    if input._base is not None and not isinstance(node_of(input), Leaf):
        raise RuntimeError("Can't detach views in-place. Use detach() instead.")
    input._node = input._base = None
    return input


@light_op
def requires_grad_(input: Tensor, requires_grad: bool = True) -> Tensor:
    """Start or stop recording the ops on this leaf.

    Args:
        input: the tensor, which is changed in place and returned.
        requires_grad: False freezes it.

    It fails for a tensor of integers, and with False for a result: use `detach`.

    >>> torch.ones(2).requires_grad_()
    tensor([1., 1.], requires_grad=True)
    """
    if requires_grad is True and not input._dtype.is_floating_point:
        raise RuntimeError("only Tensors of floating point dtype can require gradients")
    if not (requires_grad is True and not input.is_leaf):
        input.requires_grad = requires_grad
    return input


def set_requires_grad(tensor: Tensor, value: bool) -> None:
    if not isinstance(value, bool):
        raise TypeError(f"requires_grad must be a bool, not {type(value).__name__}")
    if not tensor.is_leaf:
        raise RuntimeError(
            "you can only change requires_grad flags of leaf variables. If you want to use a "
            "computed variable in a subgraph that doesn't require differentiation use "
            "var_no_grad = var.detach()."
        )
    if not value:
        tensor._node = None
        return
    if not tensor._dtype.is_floating_point:
        raise RuntimeError("only Tensors of floating point and complex dtype can require gradients")
    if tensor._leaf is None:
        tensor._leaf = Leaf(tensor)
    tensor._leaf.shape, tensor._leaf.dtype = tensor._shape, tensor._dtype
    tensor._node = tensor._leaf


def missing_grad(tensor: Tensor) -> Tensor | None:
    """None, with a warning if no `backward` would ever fill this `.grad`."""
    if not (tensor.is_leaf or tensor.retains_grad):
        warn(
            "The .grad attribute of a Tensor that is not a leaf Tensor is being accessed. "
            "Its .grad attribute won't be populated during autograd.backward(). Call "
            "retain_grad() on the tensor first to keep its gradient.",
        )
    return None


def set_grad(tensor: Tensor, grad: Tensor | None) -> None:
    if grad is not None:
        if not isinstance(grad, TensorBase):
            raise TypeError(f"assigned grad must be a Tensor or None, not {type(grad).__name__}")
        if grad is tensor:
            raise RuntimeError("can't assign Variable as its own grad")
        for fact in ("dtype", "device", "shape"):
            if getattr(grad, fact) != getattr(tensor, fact):
                raise RuntimeError(
                    f"attempting to assign a gradient of {fact} {getattr(grad, fact)} to a tensor "
                    f"of {fact} {getattr(tensor, fact)}"
                )
    tensor._grad = grad


def clear_grad(tensor: Tensor, set_to_none: bool) -> None:
    """What `zero_grad` does to one parameter. A `.grad` that is kept stays the same object."""
    if set_to_none:
        tensor._grad = None
    elif (grad := tensor._grad) is not None:
        grad._node = grad._base = None  # `create_graph` may have given it a history
        grad.zero_()


@light_op
def get_data(input: Tensor) -> Tensor:
    """`input.data`: the same elements, with a count of writes of their own."""
    return input._on(Storage(input._storage.buffer), input._layout, input._dtype)


def set_data(tensor: Tensor, value: Tensor) -> None:
    if not isinstance(value, TensorBase):
        raise TypeError(f"Variable data has to be a tensor, but got {type(value).__name__}")
    names = value._names
    if tensor._names:
        names = checked(unify(tensor.names, value.names), value.ndim)
    if tensor.requires_grad and not value._dtype.is_floating_point:
        raise RuntimeError("data set to a tensor that requires gradients must be floating point")
    if value._storage.buffer is tensor._storage.buffer and value._layout is tensor._layout:
        storage = tensor._storage
    else:  # it keeps its history so far, and its own count of writes
        node_of(tensor)
        storage, tensor._base = Storage(value._storage.buffer, tensor._version), None
    tensor._point_at(storage, value._layout, value._dtype)
    if isinstance(tensor._node, Leaf):
        tensor._node.shape, tensor._node.dtype = value._shape, value._dtype
    if names:
        tensor.names = names


@light_op
def retain_grad(input: Tensor) -> None:
    """Make `backward` fill `.grad` although this tensor is not a leaf."""
    if not input.requires_grad:
        raise RuntimeError("can't retain_grad on Tensor that has requires_grad=False")
    node = node_of(input)
    if node is not None and not isinstance(node, Leaf):
        node.retained = weakref.ref(input)


@light_op
def register_hook(input: Tensor, hook: Hook) -> RemovableHandle[Hook]:
    """Call `hook(grad)` whenever this tensor's gradient is found. It may return a replacement."""
    node = node_of(input)
    if node is None:
        raise RuntimeError("cannot register a hook on a tensor that doesn't require gradient")
    if not callable(hook):
        raise TypeError(f"register_hook(): the hook must be callable, not {type(hook).__name__}")
    if node.hooks is None:
        node.hooks = {}
    return RemovableHandle(node.hooks, hook)
