"""Bags of embeddings: one vector for each group of ids."""

from __future__ import annotations

from ... import arange, searchsorted
from ..._core import dtypes
from ..._dispatch import light_op
from ..._tensor import Tensor
from .common import require_float, require_same_dtype, shown_as, widened
from .linear import embedding, padding_row
from .padding import pad

__all__ = ["embedding_bag"]


def _bag_ends(input: Tensor, offsets: Tensor | None, include_last_offset: bool) -> Tensor:
    """Where each bag ends in the flattened input."""
    if len(input._shape) == 2:
        if offsets is not None:
            raise ValueError(
                "if input is 2D, then offsets has to be None, as input is treated is a mini-batch "
                f"of fixed length sequences. However, found offsets of type {type(offsets)}"
            )
        return arange(1, len(input) + 1, device=input._device) * input.shape[1]
    if input.ndim != 1:
        raise ValueError(
            f"input has to be 1D or 2D Tensor, but got Tensor of dimension {input.ndim}"
        )
    if offsets is None or len(offsets._shape) != 1:
        raise ValueError("offsets has to be a 1D Tensor" + " but got None" * (offsets is None))
    if offsets._dtype not in (dtypes.int64, dtypes.int32):
        raise RuntimeError(f"offsets must be int64 or int32, but got {offsets.dtype}")
    if len(offsets) and offsets[0] != 0:
        raise RuntimeError(
            "offsets[0] has to be 0, i.e., the first sequence in the mini-batch has to start from "
            f"position 0. However, got {int(offsets[0])}"
        )
    if len(offsets) and offsets[-1] > len(input):
        raise RuntimeError(
            f"offsets[-1] can not be greater than input's length {len(input)} but got offsets[-1] "
            f"of {int(offsets[-1])}"
        )
    if (offsets.diff() < 0).any():
        raise RuntimeError("offsets must not decrease")
    return (offsets if include_last_offset else pad(offsets, (0, 1), value=len(input)))[1:].long()


def _check_mode(input: Tensor, mode: str, by_frequency: bool, scales: Tensor | None) -> None:
    if mode not in ("sum", "mean", "max"):
        raise ValueError("mode has to be one of sum, mean or max")
    if mode == "max" and by_frequency:
        raise ValueError("max mode does not support scaling the gradient by the frequency")
    if scales is not None and scales._shape != input._shape:
        raise ValueError(
            f"embedding_bag: If per_sample_weights ({scales.shape}) is not None, then it must have "
            f"the same shape as the input ({input.shape})"
        )
    if scales is not None and mode != "sum":
        raise NotImplementedError(
            "embedding_bag: per_sample_weights was not None. per_sample_weights is only supported "
            f"for mode='sum' (got mode='{mode}')."
        )


@light_op
def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """`embedding`, then the "sum", "mean" or "max" of each bag of ids. An empty bag gives zeros.

    A bag is a row of a 2-d `input`, or the run of a 1-d one that starts at one of the `offsets`.
    With `include_last_offset`, the last of those is where the last bag ends. `per_sample_weights`
    scales each vector of a sum, and `padding_idx` is left out of every bag.

    >>> ids, starts = torch.tensor([0, 1, 2]), torch.tensor([0, 2])
    >>> torch.nn.functional.embedding_bag(ids, torch.eye(3), starts)
    tensor([[0.5000, 0.5000, 0.0000],
            [0.0000, 0.0000, 1.0000]])
    """
    _check_mode(input, mode, scale_grad_by_freq, per_sample_weights)
    require_float("embedding_bag", weight)
    ends, ids = _bag_ends(input, offsets, include_last_offset), input.flatten()
    rows = widened(embedding(ids, weight, None, max_norm, norm_type, scale_grad_by_freq, sparse))
    if per_sample_weights is not None:
        require_same_dtype(weight, per_sample_weights)
        rows = rows * per_sample_weights.reshape(-1, 1)
    # One more bag takes the padding and whatever follows the last end, and is thrown away.
    bags = searchsorted(ends, arange(len(ids), device=ids._device), right=True)
    if padding_idx is not None:
        bags = bags.masked_fill(ids == padding_row(padding_idx, len(weight)), len(ends))
    result = rows.new_zeros(len(ends) + 1, rows.shape[1])
    if mode == "max":
        places = bags.unsqueeze(1).expand_as(rows)
        result = result.scatter_reduce(0, places, rows, "amax", include_self=False)
    else:
        result = result.index_add(0, bags, rows)
    if mode == "mean":
        counts = bags.new_zeros(len(result)).index_add(0, bags, bags.new_ones(len(bags)))
        result = result / counts.clamp(min=1).unsqueeze(1)
    return shown_as("EmbeddingBagBackward0", result[:-1].to(weight._dtype, copy=True))
