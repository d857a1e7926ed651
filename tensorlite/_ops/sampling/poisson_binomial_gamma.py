"""Random tensors that are drawn by rejection, with a rate or a concentration for each element."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.devices import move, off_gpu
from ..._core.layout import row_major
from ..._dispatch import op
from ..._kernels import implicit_gradients, rejection
from . import samplers
from .driver import draw, record_draw

if TYPE_CHECKING:
    from ..._constructors.generator import Generator
    from ..._tensor import Tensor

__all__ = ["binomial", "poisson"]


def _on_host(kernel_name: str, input: Tensor) -> np.ndarray:
    samplers.require_float(kernel_name, input._dtype)
    return off_gpu(input._numbers)


def _drawn_like(
    input: Tensor,
    kernel: Callable[..., np.ndarray],
    generator: Generator | None,
    *parameters: np.ndarray,
) -> Tensor:
    layout, dtype = row_major(input._shape), input._dtype
    sampler = samplers.per_element(dtype, kernel, layout, *parameters)
    return draw(type(input), sampler, layout, dtype, input._device, generator)


@op
def poisson(input: Tensor, generator: Generator | None = None) -> Tensor:
    """For each rate in `input`, a count of events from the Poisson distribution."""
    rates = _on_host("poisson_cpu", input)
    if not ((rates >= 0) & (rates < np.float64(2**63))).all():
        raise RuntimeError("invalid Poisson rate, expected rate to be non-negative and below 2**63")
    result = _drawn_like(input, rejection.poisson, generator, rates)
    return record_draw(result, "PoissonBackward0", input)


@op
def binomial(count: Tensor, prob: Tensor, generator: Generator | None = None) -> Tensor:
    """How many of `count` trials succeed, if each does with probability `prob`.

    >>> torch.binomial(torch.tensor([5., 5.]), torch.tensor([0., 1.]))
    tensor([0., 5.])
    """
    for name, tensor in (("count", count), ("prob", prob)):
        if not tensor._dtype.is_floating_point:
            raise ValueError(
                f"binomial only supports floating-point dtypes for {name}, "
                f"got: {tensor._dtype._label}"
            )
    if prob._dtype is not count._dtype:
        raise RuntimeError(f"Found dtype {prob._dtype._label} but expected {count._dtype._label}")
    prob._layout.expand(count._shape)  # refuses a shape that does not broadcast
    trials, chances = _on_host("binomial_cpu", count), _on_host("binomial_cpu", prob)
    if not np.isfinite(trials).all():
        raise RuntimeError("binomial expects every count to be finite")
    result = _drawn_like(count, rejection.binomial, generator, trials, chances)
    _record_dead_end(result, "derivative for aten::binomial is not implemented", count, prob)
    return result


def _concentrations(kernel_name: str, input: Tensor) -> np.ndarray:
    if input._dtype not in (dtypes.float32, dtypes.float64):
        raise errors.unsupported_dtype(kernel_name, input._dtype)
    return _on_host(kernel_name, input)


@op
def standard_gamma(concentration: Tensor) -> Tensor:
    """A sample of Gamma(a, 1) for each element `a`, through which a gradient flows."""
    shapes = _concentrations("gamma_cpu", concentration)
    result = _drawn_like(concentration, rejection.gamma, None, shapes)
    if tracking(concentration):
        edge = (concentration, _gamma_gradient, concentration, result)
        record(result, "StandardGammaBackward0", edge)
    return result


@op
def dirichlet(concentration: Tensor) -> Tensor:
    """For each row, shares that add up to 1: gamma samples over their sum."""
    shapes = _concentrations("dirichlet", concentration)
    wide = concentration.detach().double()
    gammas = _drawn_like(wide, rejection.gamma, None, off_gpu(wide._numbers))._numbers
    limits = np.finfo(shapes.dtype)
    shares = gammas / gammas.sum(-1, keepdims=True)
    shares = np.minimum(np.maximum(shares, float(limits.tiny)), 1 - float(limits.epsneg))
    result = concentration._from_values(shares, concentration._dtype)
    if tracking(concentration):
        edge = (concentration, _dirichlet_gradient, concentration, result)
        record(result, "_DirichletBackward", edge)
    return result


def _gamma_gradient(grad: Tensor, concentration: Tensor, sample: Tensor) -> Tensor:
    return grad * _sample_times(implicit_gradients.gamma_log_movement, sample, concentration)


def _dirichlet_gradient(grad: Tensor, concentration: Tensor, sample: Tensor) -> Tensor:
    """Each share is a beta sample. What it gains, the others lose in proportion."""
    total = concentration.sum(-1, keepdim=True)
    gain = _sample_times(implicit_gradients.beta_logit_movement, sample, concentration, total)
    return gain * (grad - (sample * grad).sum(-1, keepdim=True))


def _sample_times(kernel: Callable[..., np.ndarray], sample: Tensor, *parameters: Tensor) -> Tensor:
    x, *others = (off_gpu(each._numbers).astype(np.float64) for each in (sample, *parameters))
    values = move(np.asarray(x * kernel(x, *others)), sample._device)
    result = sample._from_values(values, sample._dtype)
    reason = "a gamma, beta or Dirichlet sample can be differentiated only once"
    _record_dead_end(result, reason, *parameters)
    return result


def _record_dead_end(result: Tensor, reason: str, *sources: Tensor) -> None:
    def refuse(grad: Tensor) -> Tensor:
        raise NotImplementedError(reason)

    if tracking(*sources):
        record(result, "NotImplemented", *[(source, refuse) for source in sources])
