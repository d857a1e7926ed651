"""Dropout: zero at random while training, and scale the rest to keep the mean."""

from __future__ import annotations

from ..._core import dtypes, errors
from ..._core.layout import Layout, row_major
from ..._core.ordering import dense_like
from ..._dispatch import light_op
from ..._tensor import Tensor

__all__ = ["dropout", "dropout1d", "dropout2d", "dropout3d"]


def check_probability(p: float) -> None:
    """Refuse a `p` that is no probability."""
    if not 0 <= p <= 1:
        raise ValueError(f"dropout probability has to be between 0 and 1, but got {p}")


def _drop(input: Tensor, mask_layout: Layout, p: float, training: bool, inplace: bool) -> Tensor:
    check_probability(p)
    if p == 0 or not training or not input.numel():
        return input
    if p == 1:
        mask = input.new_zeros(())
    elif not input._dtype.is_floating_point:
        raise errors.cannot_cast(dtypes.get_default_dtype(), input._dtype)
    else:
        mask = Tensor._empty(mask_layout, input._dtype, input._device)
        kept = 1 - float(p)  # `bernoulli_` draws differently for a tensor
        mask.bernoulli_(kept).div_(kept)
    return input.mul_(mask) if inplace else input * mask


def _one_per_channel(input: Tensor, dims: int) -> Layout:
    return row_major(input._shape[:dims] + (1,) * (input.ndim - dims))


@light_op
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Zero each element with probability `p`, and divide the others by `1 - p`.

    >>> _ = torch.manual_seed(0)
    >>> torch.nn.functional.dropout(torch.ones(4))
    tensor([0., 0., 2., 0.])
    """
    return _drop(input, dense_like(input._layout), p, training, inplace)


@light_op
def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of an (N, C, L) or (C, L) tensor."""
    if len(input._shape) not in (2, 3):
        raise RuntimeError(
            f"dropout1d: Expected 2D or 3D input, but received a {input.ndim}D input."
        )
    if input.ndim == 2 and not inplace:
        return dropout1d(input.unsqueeze(0), p, training).squeeze(0)
    return _drop(input, _one_per_channel(input, input.ndim - 1), p, training, inplace)


@light_op
def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of an (N, C, H, W) tensor."""
    if len(input._shape) < 2 and training:
        raise RuntimeError("Feature dropout requires at least 2 dimensions in the input")
    return _drop(input, _one_per_channel(input, 2), p, training, inplace)


@light_op
def dropout3d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of an (N, C, D, H, W) or (C, D, H, W) tensor."""
    if len(input._shape) != 5 and not inplace:
        return dropout2d(input.unsqueeze(0), p, training).squeeze(0)
    return _drop(input, _one_per_channel(input, 2 if input.ndim == 5 else 1), p, training, inplace)
