"""Dropout layers. In evaluation mode they return their input."""

from __future__ import annotations

from ..._tensor import Tensor
from .. import functional as F
from .._functions.dropout import check_probability
from .base import Layer

__all__ = ["Dropout", "Dropout1d", "Dropout2d", "Dropout3d"]


class _DropoutNd(Layer, torch_module="dropout"):
    _shown_ = ("p", "inplace")

    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        super().__init__()
        check_probability(p)
        self.p = p
        self.inplace = inplace


class Dropout(_DropoutNd, torch_module="dropout"):
    """While training, zeroes each element with probability `p` and scales up the rest.

    Args:
        p: the chance of a zero. The rest is multiplied by `1 / (1 - p)`. It fails outside 0 to 1.
        inplace: overwrite the input.

    It takes any shape, and gives a new tensor of that shape. After `eval()` it returns its input.

    >>> _ = torch.manual_seed(0)
    >>> sorted(set(torch.nn.Dropout(0.5)(torch.ones(20)).tolist()))
    [0.0, 2.0]
    """

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout(input, self.p, self.training, self.inplace)


class Dropout1d(_DropoutNd, torch_module="dropout"):
    """`Dropout` of whole channels of sequences."""

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout1d(input, self.p, self.training, self.inplace)


class Dropout2d(_DropoutNd, torch_module="dropout"):
    """`Dropout` of whole channels of images."""

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout2d(input, self.p, self.training, self.inplace)


class Dropout3d(_DropoutNd, torch_module="dropout"):
    """`Dropout` of whole channels of volumes."""

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout3d(input, self.p, self.training, self.inplace)
