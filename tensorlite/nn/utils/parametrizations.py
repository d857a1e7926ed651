"""Weight norm and spectral norm, as parametrizations."""

from __future__ import annotations

from typing import TypeVar

from ..._core.naming import refusing
from ..._core.tracebacks import entry_point
from ..._tensor import Tensor
from .. import functional as F
from ..module import Module
from . import _weight_norms as norms
from .parametrize import register_parametrization

__all__ = ["spectral_norm", "weight_norm"]

Owner = TypeVar("Owner", bound=Module)


class _WeightNorm(Module):
    def __init__(self, dim: int | None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return norms.rescaled(weight_v, weight_g, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return norms.norm_except(weight, self.dim), weight


@entry_point
def weight_norm(module: Owner, name: str = "weight", dim: int | None = 0) -> Owner:
    """Learn a weight as a length and a direction: `g * v / |v|`, for each index along `dim`.

    >>> list(weight_norm(torch.nn.Linear(2, 3, bias=False)).state_dict())
    ['parametrizations.weight.original0', 'parametrizations.weight.original1']
    """
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    # What was saved under the older `nn.utils.weight_norm` loads too.
    original = f"parametrizations.{name}.original"
    module._former_keys_ += ((f"{name}_g", f"{original}0"), (f"{name}_v", f"{original}1"))
    return module


class _SpectralNorm(Module):
    _u: Tensor
    _v: Tensor

    def __init__(self, weight: Tensor, n_power_iterations: int, dim: int, eps: float) -> None:
        super().__init__()
        self.n_power_iterations = n_power_iterations
        self.dim = dim
        self.eps = eps
        if weight.ndim > 1:
            matrix = norms.as_matrix(weight, dim)
            for name, vector in zip(("_u", "_v"), norms.first_guesses(matrix, eps), strict=True):
                self.register_buffer(name, vector)
            norms.refine(matrix, self._u, self._v, 15, eps)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return F.normalize(weight, dim=0, eps=self.eps)
        matrix = norms.as_matrix(weight, self.dim)
        if self.training:
            norms.refine(matrix, self._u, self._v, self.n_power_iterations, self.eps)
        return weight / norms.singular_value(matrix, self._u, self._v)

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight


@entry_point
def spectral_norm(
    module: Owner,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Owner:
    """Divide a weight by its largest singular value, which power iteration follows in training."""
    weight, dim = norms.spectral_operands(module, name, n_power_iterations, dim)
    register_parametrization(module, name, _SpectralNorm(weight, n_power_iterations, dim, eps))
    return module


__getattr__ = refusing(__name__)
