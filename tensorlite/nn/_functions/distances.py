"""Lengths of vectors, and the angles and distances between them."""

from __future__ import annotations

from ..._core.promotion import promote_types
from ..._core.shape import Dims, broadcast
from ..._dispatch import light_op
from ..._ops.writes import deliver
from ..._tensor import Tensor
from .common import shown_as

__all__ = ["cosine_similarity", "normalize", "pairwise_distance"]


@light_op
def normalize(
    input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    """Divide the vectors along `dim` by their `p`-norm, or by `eps` if that is larger.

    >>> torch.nn.functional.normalize(torch.tensor([[3.0, 4.0]]))
    tensor([[0.6000, 0.8000]])
    """
    norms = Tensor.norm(input, p, dim, keepdim=True)
    return deliver(input / norms.clamp(min=eps), out)


@light_op
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between the vectors along `dim`. The inputs broadcast."""
    shape, dtype = broadcast(x1._shape, x2._shape), promote_types(x1._dtype, x2._dtype)
    if not dtype.is_floating_point:
        raise RuntimeError(
            f"expected common dtype to be floating point, yet common dtype is {dtype._label}"
        )
    first, second = (normalize(x.to(dtype).expand(shape), 2.0, dim, eps) for x in (x1, x2))
    return (first * second).sum(dim)


@light_op
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False
) -> Tensor:
    """The `p`-norm of `x1 - x2 + eps` along the last dim."""
    return shown_as("NormBackward1", (Tensor.sub(x1, x2) + eps).norm(p, -1, keepdim=keepdim))
