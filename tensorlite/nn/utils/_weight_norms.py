"""Weight norm and spectral norm: the arithmetic, and the form that is a forward pre-hook."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

from ..._autograd.modes import no_grad
from ..._core.errors import warn
from ..._core.tracebacks import entry_point
from ..._tensor import Tensor
from .. import functional as F
from .._functions.common import shown_as
from ..module import Module
from ..parameter import Parameter

Owner = TypeVar("Owner", bound=Module)


def norm_except(weight: Tensor, dim: int | None) -> Tensor:
    """The norm of each slice along `dim`. As in PyTorch, -1 means the whole, like None."""
    if dim is None or dim == -1:
        return weight.norm()
    shape = [1] * weight.ndim
    shape[dim] = weight.shape[dim]
    return as_matrix(weight, dim).norm(dim=1).view(shape)


def rescaled(direction: Tensor, length: Tensor, dim: int | None) -> Tensor:
    """`direction`, with each slice along `dim` scaled to its `length`."""
    weight = direction * (length / norm_except(direction, dim))
    is_fused = dim in (0, direction.ndim - 1)  # in PyTorch
    return shown_as("WeightNormInterfaceBackward0", weight) if is_fused else weight


def as_matrix(weight: Tensor, dim: int) -> Tensor:
    """A row for each index along `dim`."""
    return weight.movedim(dim, 0).reshape(weight.shape[dim], -1)


def first_guesses(matrix: Tensor, eps: float) -> list[Tensor]:
    """Random unit vectors, for the left and the right singular vector."""
    return [F.normalize(matrix.new_empty(n).normal_(), dim=0, eps=eps) for n in matrix.shape]


def refine(matrix: Tensor, left: Tensor, right: Tensor, rounds: int, eps: float) -> None:
    """Power iteration, in place: turn the guesses towards the first singular vectors."""
    with no_grad():
        for _ in range(rounds):
            left.copy_(F.normalize(matrix.mv(right), dim=0, eps=eps))
            right.copy_(F.normalize(matrix.t().mv(left), dim=0, eps=eps))


def singular_value(matrix: Tensor, left: Tensor, right: Tensor) -> Tensor:
    """The estimate from these vectors. They are copied: a second call may precede `backward`."""
    return left.clone().dot(matrix.mv(right.clone()))


def spectral_operands(
    module: Module, name: str, rounds: int, dim: int | None
) -> tuple[Tensor, int]:
    """The weight, and the dim of its outputs."""
    if rounds <= 0:
        raise ValueError(
            f"Expected n_power_iterations to be positive, but got n_power_iterations={rounds}"
        )
    weight = getattr(module, name, None)
    if not isinstance(weight, Tensor):
        raise ValueError(f"Module '{module}' has no parameter or buffer with name '{name}'")
    return weight, int(getattr(module, "transposed", False)) if dim is None else dim


@dataclass
class WeightNorm:
    """The hook that `weight_norm` adds."""

    name: str
    dim: int | None

    def compute_weight(self, module: Module) -> Tensor:
        direction, length = (getattr(module, f"{self.name}_{part}") for part in "vg")
        return rescaled(direction, length, self.dim)

    def __call__(self, module: Module, inputs: object) -> None:
        setattr(module, self.name, self.compute_weight(module))


@dataclass
class SpectralNorm:
    """The hook that `spectral_norm` adds."""

    name: str
    n_power_iterations: int
    dim: int
    eps: float

    def compute_weight(self, module: Module, do_power_iteration: bool) -> Tensor:
        weight: Tensor = getattr(module, f"{self.name}_orig")
        left, right = (getattr(module, f"{self.name}_{part}") for part in "uv")
        matrix = as_matrix(weight, self.dim)
        if do_power_iteration:  # this form refines the right vector first
            refine(matrix.t(), right, left, self.n_power_iterations, self.eps)
        return weight / singular_value(matrix, left, right)

    def __call__(self, module: Module, inputs: object) -> None:
        setattr(module, self.name, self.compute_weight(module, module.training))


Norm = TypeVar("Norm", WeightNorm, SpectralNorm)


def _hooks(module: Module, kind: type[Norm], name: str) -> dict[int, Norm]:
    hooks = module._forward_pre_hooks.items()
    return {key: hook for key, hook in hooks if isinstance(hook, kind) and hook.name == name}


def _make_plain(
    module: Module, key: int, name: str, weight: Tensor, parts: tuple[str, ...]
) -> None:
    del module._forward_pre_hooks[key]
    for part in parts:
        delattr(module, f"{name}_{part}")
    setattr(module, name, Parameter(weight))


@entry_point
def weight_norm(module: Owner, name: str = "weight", dim: int | None = 0) -> Owner:
    """The older form of `parametrizations.weight_norm`. It learns `weight_g` and `weight_v`."""
    warn(
        "`torch.nn.utils.weight_norm` is deprecated in favor of "
        "`torch.nn.utils.parametrizations.weight_norm`.",
        FutureWarning,
    )
    if _hooks(module, WeightNorm, name):
        raise RuntimeError(f"Cannot register two weight_norm hooks on the same parameter {name}")
    weight, hook = module.get_parameter(name).detach(), WeightNorm(name, dim)
    module.register_parameter(f"{name}_g", Parameter(norm_except(weight, dim)))
    module.register_parameter(f"{name}_v", Parameter(weight))
    delattr(module, name)
    hook(module, ())
    module.register_forward_pre_hook(hook)
    return module


@entry_point
def remove_weight_norm(module: Owner, name: str = "weight") -> Owner:
    """Undo `weight_norm`. The weight keeps its present value."""
    for key, hook in _hooks(module, WeightNorm, name).items():
        _make_plain(module, key, name, hook.compute_weight(module), ("g", "v"))
        return module
    raise ValueError(f"weight_norm of '{name}' not found in {module}")


@entry_point
def spectral_norm(
    module: Owner,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> Owner:
    """The older form of `parametrizations.spectral_norm`. It learns `weight_orig`."""
    if _hooks(module, SpectralNorm, name):
        raise RuntimeError(f"Cannot register two spectral_norm hooks on the same parameter {name}")
    _, dim = spectral_operands(module, name, n_power_iterations, dim)
    weight = module.get_parameter(name)
    left, right = first_guesses(as_matrix(weight, dim), eps)
    delattr(module, name)
    module.register_parameter(f"{name}_orig", weight)
    setattr(module, name, weight.data)  # until the first call, for an initialiser to fill
    module.register_buffer(f"{name}_u", left)
    module.register_buffer(f"{name}_v", right)
    module.register_forward_pre_hook(SpectralNorm(name, n_power_iterations, dim, eps))
    return module


@entry_point
def remove_spectral_norm(module: Owner, name: str = "weight") -> Owner:
    """Undo `spectral_norm`. The weight keeps its present value."""
    for key, hook in _hooks(module, SpectralNorm, name).items():
        _make_plain(module, key, name, hook.compute_weight(module, False), ("orig", "u", "v"))
        return module
    raise ValueError(f"spectral_norm of '{name}' not found in {module}")
