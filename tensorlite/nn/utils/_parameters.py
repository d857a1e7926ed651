"""Functions of all of a model's parameters together."""

from __future__ import annotations

from collections.abc import Iterable

from ... import cat, stack, tensor
from ..._autograd.modes import no_grad
from ..._core import errors
from ..._core.tracebacks import entry_point
from ..._tensor import Tensor


def _listed(op: str, parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    listed = [parameters] if isinstance(parameters, Tensor) else list(parameters)
    for parameter in listed:
        if not isinstance(parameter, Tensor):
            raise errors.not_a_tensor(op, parameter)
    return listed


def _gradients(op: str, parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    return [grad for parameter in _listed(op, parameters) if (grad := parameter.grad) is not None]


@entry_point
def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float | str = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """Shrink the gradients, as one vector, to a norm of at most `max_norm`. Returns the old norm.

    >>> w = torch.zeros(2, requires_grad=True)
    >>> w.grad = torch.tensor([3.0, 4.0])
    >>> torch.nn.utils.clip_grad_norm_(w, 1.0), w.grad
    (tensor(5.), tensor([0.6000, 0.8000]))
    """
    grads, order = _gradients("clip_grad_norm_", parameters), float(norm_type)
    if not grads:
        return tensor(0.0)
    with no_grad():
        total = stack([grad.norm(order) for grad in grads]).norm(order)
        if error_if_nonfinite and not total.isfinite():
            raise RuntimeError(
                f"The total norm of order {order} for gradients from `parameters` is non-finite, "
                "so it cannot be clipped."
            )
        factor = float(max_norm) / (total + 1e-6)
        if not factor >= 1:  # NaN spreads, as in PyTorch
            for grad in grads:
                grad.mul_(factor)
    return total


@entry_point
def clip_grad_value_(
    parameters: Tensor | Iterable[Tensor], clip_value: float, foreach: bool | None = None
) -> None:
    """Clamp every element of the gradients to between `-clip_value` and `clip_value`."""
    with no_grad():
        for grad in _gradients("clip_grad_value_", parameters):
            grad.clamp_(-float(clip_value), float(clip_value))


@entry_point
def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    """All the parameters' elements in a row."""
    return cat([p.reshape(-1) for p in _listed("parameters_to_vector", parameters)])


@entry_point
def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Point the parameters at consecutive parts of `vec`."""
    if not isinstance(vec, Tensor):
        raise errors.not_a_tensor("vector_to_parameters", vec)
    listed = _listed("vector_to_parameters", parameters)
    sizes = [parameter.numel() for parameter in listed]
    for parameter, part in zip(listed, vec[: sum(sizes)].split(sizes), strict=True):
        parameter.data = part.view_as(parameter)
