"""Batching sequences of different lengths."""

from __future__ import annotations

from collections.abc import Iterable

from ..._core.naming import refusing
from ..._ops.arguments import tensor_list
from ..._tensor import Tensor

__all__ = ["pad_sequence"]


def pad_sequence(
    sequences: Iterable[Tensor],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Stack sequences as (length, batch, ...), filling up the shorter ones.

    >>> torch.nn.utils.rnn.pad_sequence([torch.tensor([1, 2]), torch.tensor([3])], batch_first=True)
    tensor([[1, 2],
            [3, 0]])
    """
    listed = tensor_list("pad_sequence", list(sequences))
    if padding_side not in ("left", "right"):
        raise RuntimeError(
            f"Expected padding_side to be one of left or right, but got {padding_side}."
        )
    longest = max(sequence.size(0) for sequence in listed)
    outer = (len(listed), longest) if batch_first else (longest, len(listed))
    batch = listed[0].new_full((*outer, *listed[0].shape[1:]), padding_value)
    for position, sequence in enumerate(listed):
        start = 0 if padding_side == "right" else longest - len(sequence)
        batch.select(0 if batch_first else 1, position).narrow(0, start, len(sequence)).copy_(
            sequence
        )
    return batch


__getattr__ = refusing(__name__)
