"""Checking gradients against finite differences."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

from .._autograd.modes import enable_grad
from .._constructors import rand
from .._core import dtypes
from .._core.errors import warn
from .._tensor import Tensor
from ._derivatives import grad


class GradcheckError(RuntimeError):
    """A gradient is not the derivative that finite differences find."""


def _outputs_of(func: Callable[..., object], inputs: Sequence[object]) -> list[Tensor]:
    returned = func(*inputs)
    outputs = returned if isinstance(returned, (tuple, list)) else [returned]
    return [each for each in outputs if isinstance(each, Tensor) and each.is_floating_point()]


def _arguments(inputs: object) -> tuple[object, ...]:
    return tuple(inputs) if isinstance(inputs, (tuple, list)) else (inputs,)


def _sources_among(inputs: Sequence[object]) -> list[Tensor]:
    sources = [each for each in inputs if isinstance(each, Tensor) and each.requires_grad]
    if not sources:
        raise ValueError(
            "gradcheck expects at least one input tensor to require gradient, but none of them "
            "have requires_grad=True."
        )
    return sources


def _numerical(
    func: Callable[..., object],
    inputs: Sequence[object],
    source: Tensor,
    outputs: Sequence[Tensor],
    eps: float,
) -> list[Tensor]:
    """For each output, its Jacobian: a row for each element of `source`, a column for its own."""
    derivatives = [source.new_zeros(source.numel(), output.numel()) for output in outputs]
    elements = source.data  # nudged in place, in case `func` reaches the source another way
    for row, index in enumerate(product(*map(range, source.shape))):
        original, sides = elements[index].clone(), []
        try:
            for step in (eps, -eps):
                elements[index] = original + step
                sides.append([each.detach().clone() for each in _outputs_of(func, inputs)])
        finally:
            elements[index] = original
        for matrix, after, before in zip(derivatives, *sides, strict=True):
            matrix[row] = (after - before).flatten() / (2 * eps)
    return derivatives


def _analytical(output: Tensor, sources: Sequence[Tensor]) -> list[Tensor]:
    """The same matrices by autograd, one for each source."""
    derivatives = [source.new_zeros(source.numel(), output.numel()) for source in sources]
    for column in range(output.numel() if output.requires_grad else 0):
        grads = grad(output.flatten()[column], sources, retain_graph=True, allow_unused=True)
        for matrix, found in zip(derivatives, grads, strict=True):
            if found is not None:
                matrix[:, column] = found.flatten()
    return derivatives


@enable_grad
def gradcheck(
    func: Callable[..., object],
    inputs: object,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    fast_mode: bool = False,
) -> bool:
    """Whether the gradients of `func(*inputs)` match finite differences. Use float64 inputs.

    The whole Jacobian is compared, in `fast_mode` too.

    >>> x = torch.tensor([0.5, 2.0], dtype=torch.float64, requires_grad=True)
    >>> torch.autograd.gradcheck(torch.sin, x)
    True
    """
    arguments = _arguments(inputs)
    sources = _sources_among(arguments)
    if any(source.dtype is not dtypes.float64 for source in sources):
        warn("gradcheck will likely fail unless its inputs are float64")
    if any(source._layout.is_expanded() for source in sources):
        raise RuntimeError("gradcheck cannot nudge one element of an expanded input: clone() it")
    outputs = _outputs_of(func, arguments)
    numerical = [_numerical(func, arguments, source, outputs, eps) for source in sources]
    any_tracked = any(output.requires_grad for output in outputs)
    for o, output in enumerate(outputs):
        if any_tracked and not output.requires_grad:
            continue
        for s, analytical in enumerate(_analytical(output, sources)):
            if analytical.allclose(numerical[s][o], rtol, atol):
                continue
            if not raise_exception:
                return False
            raise GradcheckError(
                f"Jacobian mismatch for output {o} with respect to input {s},\n"
                f"numerical:{numerical[s][o]}\nanalytical:{analytical}\n"
            )
    return True


@enable_grad
def gradgradcheck(
    func: Callable[..., object],
    inputs: object,
    grad_outputs: Tensor | Sequence[Tensor] | None = None,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    fast_mode: bool = False,
) -> bool:
    """`gradcheck` for the gradient of `func`, given `grad_outputs` or else random ones."""
    arguments = _arguments(inputs)
    count = len(arguments)

    def tracked_outputs(values: Sequence[object]) -> list[Tensor]:
        return [output for output in _outputs_of(func, values) if output.requires_grad]

    def gradient(*values: object) -> list[Tensor | None]:
        outputs, sources = tracked_outputs(values[:count]), _sources_among(values[:count])
        seeds = [seed for seed in values[count:] if isinstance(seed, Tensor)]
        return list(grad(outputs, sources, seeds, create_graph=True, allow_unused=True))

    if grad_outputs is None:
        grad_outputs = [
            (rand(output.shape, dtype=dtypes.float64) * 2 - 1).to(output).requires_grad_()
            for output in tracked_outputs(arguments)
        ]
    return gradcheck(
        gradient,
        arguments + _arguments(grad_outputs),
        eps=eps,
        atol=atol,
        rtol=rtol,
        raise_exception=raise_exception,
        fast_mode=fast_mode,
    )
