"""`backward` and `grad` for any number of outputs."""

from __future__ import annotations

from collections.abc import Sequence

from .._autograd.engine import walk
from .._autograd.graph import Node
from .._core.tracebacks import entry_point
from .._dispatch import light_op
from .._ops.gradients.backprop import fill_grads, goals_for, seed_for
from .._ops.rearranging.cat_stack import stack
from .._placement import CROSSING
from .._tensor import Tensor

Tensors = Tensor | Sequence[Tensor]
Gradients = Tensor | Sequence[Tensor | None] | None


def _as_list(tensors: Tensors) -> list[Tensor]:
    given = [tensors] if isinstance(tensors, Tensor) else list(tensors)
    for each in given:
        if not isinstance(each, Tensor):
            raise TypeError(f"outputs and inputs must be Tensors, not {type(each).__name__}")
    return given


def _seeds(outputs: Tensors, gradients: Gradients) -> list[tuple[Node, Tensor]]:
    roots = _as_list(outputs)
    given = [gradients] if isinstance(gradients, Tensor) else gradients or [None] * len(roots)
    if len(given) != len(roots):
        raise RuntimeError(f"got {len(roots)} tensors and {len(given)} gradients")
    return [seed_for(root, given[position], position) for position, root in enumerate(roots)]


def _unbatched(gradients: Gradients) -> list[Gradients]:
    given = [gradients] if isinstance(gradients, Tensor) else gradients or [None]
    batches = [each for each in given if each is not None and each.ndim]
    if len(batches) < len(given) or len({len(each) for each in batches} - {0}) != 1:
        raise RuntimeError("is_grads_batched=True needs grad_outputs that share their first dim")
    return list(zip(*batches, strict=True))


@light_op
@entry_point
def backward(
    tensors: Tensors,
    grad_tensors: Gradients = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    inputs: Tensors | None = None,
) -> None:
    """Add the gradient of the sum of `tensors` to the `.grad` of their leaves."""
    fill_grads(_seeds(tensors, grad_tensors), retain_graph, create_graph, inputs)


@light_op
@entry_point
def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Gradients = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> tuple[Tensor | None, ...]:
    """The gradient of the sum of `outputs` for each of `inputs`. No `.grad` of a leaf changes.

    With `is_grads_batched`, each of `grad_outputs` and of the results has one more dim in front.

    >>> x = torch.tensor(2.0, requires_grad=True)
    >>> torch.autograd.grad(x * x * x, x)
    (tensor(12.),)
    """
    sources = _as_list(inputs)
    goals = goals_for(sources)
    if materialize_grads and allow_unused is False:
        raise ValueError(
            "Expected allow_unused to be True or not passed when materialize_grads=True"
        )
    retain_graph = create_graph if retain_graph is None else retain_graph
    batch = _unbatched(grad_outputs) if is_grads_batched else [grad_outputs]
    walks = [
        walk(
            _seeds(outputs, given),
            retain_graph=retain_graph or given is not batch[-1],
            create_graph=create_graph,
            goals=goals,
        )
        for given in batch
    ]
    grads = [walks[0].get(goal) for goal in goals]
    if is_grads_batched:
        grads = [
            stack([each[goal] for each in walks]) if goal in walks[0] else None for goal in goals
        ]
    for position, source in enumerate(sources):
        if grads[position] is None and materialize_grads:
            grads[position] = source.new_zeros(source.shape).requires_grad_(create_graph)
        elif grads[position] is None and not allow_unused:
            raise RuntimeError(
                f"The differentiated Tensor at index {position} appears to not have been used in "
                "the graph. Set allow_unused=True if this is the desired behavior."
            )
    return tuple(grads)


# Each output has a gradient on its own device.
CROSSING.update((backward, grad))
