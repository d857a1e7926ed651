"""Padding the last dims of a tensor."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core.ordering import dense_like
from ..._core.shape import Shape, as_ints
from ..._dispatch import light_op
from ..._tensor import Tensor
from .common import constant, image_layout, laid_out, shown_as

__all__ = ["pad"]

_GRAD_FNS = {
    "reflect": "ReflectionPad{}DBackward0",
    "replicate": "ReplicationPad{}DBackward0",
    "circular": "CopySlices",
}


def _sides(amounts: Shape) -> list[tuple[int, int, int]]:
    """Each padded dim, counted from the end, with its amounts before and after."""
    return [(-1 - i, amounts[2 * i], amounts[2 * i + 1]) for i in range(len(amounts) // 2)]


@light_op
def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Tensor:
    """Add elements around the last dims. `pad` is (before, after) for each, from the last back.

    A negative amount crops. The modes are "constant", "reflect", "replicate" and "circular".

    >>> torch.nn.functional.pad(torch.tensor([[1, 2, 3]]), (2, 1), "reflect")
    tensor([[3, 2, 1, 2, 3, 2]])
    """
    amounts, rank = as_ints(pad), len(input._shape)
    if len(amounts) % 2:
        raise RuntimeError("Padding length must be divisible by 2")
    if len(amounts) > 2 * rank:
        raise RuntimeError(
            "Padding length should be less than or equal to two times the input dimension but got "
            f"padding length {len(amounts)} and input of dimension {rank}"
        )
    if mode == "constant":
        return _pad_with_constant(input, amounts, 0 if value is None else value)
    if mode not in _GRAD_FNS:
        raise NotImplementedError(f"Unrecognised padding mode {mode}")
    if value:
        raise RuntimeError(f'Padding mode "{mode}" doesn\'t take in value argument')
    if not amounts or rank - len(amounts) // 2 not in (1, 2):
        raise NotImplementedError(
            f"Padding size {len(amounts)} is not supported for {rank}D input tensor. Non-constant "
            "padding leaves one or two leading dims alone, and pads all the others."
        )
    result = input
    for dim, before, after in _sides(amounts):
        result = result.index_select(
            dim, constant(_sources(input, dim, before, after, mode), input)
        )
    if mode != "circular":
        result = laid_out(result, image_layout(result._shape, input))
    return shown_as(_GRAD_FNS[mode].format(len(amounts) // 2), result)


def _pad_with_constant(input: Tensor, amounts: Shape, value: float) -> Tensor:
    kept, shape = input.detach(), list(input._shape)
    for dim, before, after in _sides(amounts):
        kept = kept.narrow(dim, max(-before, 0), shape[dim] + min(before, 0) + min(after, 0))
        shape[dim] += before + after
    if max(amounts, default=0) <= 0:
        result = kept._copy(dense_like(kept._layout))
    else:
        layout = image_layout(tuple(shape), input)
        inside = result = Tensor._empty(layout, input._dtype, input._device).fill_(value)
        for dim, before, _ in _sides(amounts):
            inside = inside.narrow(dim, max(before, 0), kept.shape[dim])
        inside.copy_(kept)
    if tracking(input):
        undone = tuple(-amount for amount in amounts)
        record(result, "ConstantPadNdBackward0", (input, lambda grad: pad(grad, undone)))
    return result


def _sources(input: Tensor, dim: int, before: int, after: int, mode: str) -> np.ndarray:
    """For each position along a padded dim, the position in `input` that it copies."""
    size = input._shape[dim]
    positions = np.arange(-before, size + after, dtype=np.int64)
    if not (size and len(positions)):
        raise RuntimeError(
            f"padding ({before}, {after}) leaves nothing of dimension {dim + input.ndim} of input "
            f"{list(input._shape)}"
        )
    if mode == "replicate":
        return positions.clip(0, size - 1)
    if mode == "circular":
        start, length = max(-before, 0), size + min(before, 0) + min(after, 0)
        if max(before, after) > length:
            raise RuntimeError("Padding value causes wrapping around more than once.")
        return (positions - start) % length + start
    if max(before, after) >= size:
        raise RuntimeError(
            "Padding size should be less than the corresponding input dimension, but got: padding "
            f"({before}, {after}) at dimension {dim + input.ndim} of input {list(input._shape)}"
        )
    mirrored: np.ndarray = size - 1 - np.abs(size - 1 - np.abs(positions))
    return mirrored
