"""Starting the backward walk."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.engine import accumulate_grad, walk
from ..._autograd.graph import Node, node_of
from ..._autograd.modes import set_grad_enabled
from ..._core.base import TensorBase
from ..._core.casting import encode
from ..._core.devices import move
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor


def seed_for(output: Tensor, gradient: Tensor | None, position: int = 0) -> tuple[Node, Tensor]:
    """Where the walk starts for one output, and with what gradient."""
    node = node_of(output)
    if node is None:
        raise RuntimeError(
            f"element {position} of tensors does not require grad and does not have a grad_fn"
        )
    if gradient is None:
        if math.prod(output._shape) != 1:
            raise RuntimeError("grad can be implicitly created only for scalar outputs")
        one = np.array(1, output._dtype._computed, ndmin=len(output._shape))
        return node, output._new(move(encode(one, output._dtype), output._device), output._dtype)
    if not isinstance(gradient, TensorBase):
        raise TypeError(f"gradients can be either Tensors or None, not {type(gradient).__name__}")
    if gradient._shape != output._shape:
        raise RuntimeError(
            f"Mismatch in shape: grad_output[{position}] has a shape of {gradient.shape} and "
            f"output[{position}] has a shape of {output.shape}."
        )
    if gradient._shape and gradient.device is not output.device:
        raise RuntimeError(
            f"invalid gradient at index {position} - expected device {output.device} but got "
            f"{gradient.device}"
        )
    return node, gradient.to(output.device)


def goals_for(inputs: Sequence[Tensor]) -> list[Node]:
    """The nodes at which the gradients of `inputs` arrive."""
    if not inputs:
        raise RuntimeError("`inputs` argument cannot be empty.")
    nodes = [node for node in map(node_of, inputs) if node is not None]
    if len(nodes) < len(inputs):
        raise RuntimeError("One of the differentiated Tensors does not require grad")
    return nodes


def fill_grads(
    seeds: Sequence[tuple[Node, Tensor]],
    retain_graph: bool | None,
    create_graph: bool,
    inputs: Tensor | Sequence[Tensor] | None,
) -> None:
    """Walk back from `seeds`, adding to the `.grad` of `inputs`, or else of every leaf."""
    retain_graph = create_graph if retain_graph is None else retain_graph
    if inputs is None:
        walk(seeds, retain_graph=retain_graph, create_graph=create_graph)
        return
    tensors = [inputs] if isinstance(inputs, TensorBase) else list(inputs)
    goals = dict(zip(goals_for(tensors), tensors, strict=True))
    reached = walk(seeds, retain_graph=retain_graph, create_graph=create_graph, goals=goals)
    with set_grad_enabled(create_graph):
        for node, grad in reached.items():
            if node.retained is None:  # the walk has served those
                accumulate_grad(goals[node], grad, in_place=not node.targets)


@light_op
def backward(
    input: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Tensor | Sequence[Tensor] | None = None,
) -> None:
    """Add this tensor's gradient to the `.grad` of every leaf that it was computed from.

    Args:
        input: the result to differentiate, usually a loss of one element.
        gradient: a weight for each element, in the shape of `input`. It is needed if there are
            several.
        retain_graph: keep the saved values, so that `backward` can run again.
        create_graph: record this walk too, for higher derivatives.
        inputs: fill only the `.grad` of these tensors.

    Each `.grad` has its tensor's shape. It fails if `input` has no history, if an earlier
    `backward` has freed the graph, or if a value that it needs was changed in place.

    >>> w = torch.tensor([1.0, -2.0], requires_grad=True)
    >>> (w * w).sum().backward()
    >>> w.grad
    tensor([ 2., -4.])
    """
    fill_grads([seed_for(input, gradient)], retain_graph, create_graph, inputs)
