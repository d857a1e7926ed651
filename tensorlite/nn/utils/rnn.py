"""Batching sequences of different lengths."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from ... import as_tensor, tensor
from ..._core import dtypes
from ..._core.devices import CPU, DeviceLike
from ..._core.dtypes import DType
from ..._core.naming import PrintsAsTorch, refusing
from ..._core.tracebacks import entry_point
from ..._ops.arguments import tensor_list
from ..._tensor import Tensor
from .._functions.common import constant, shown_as

__all__ = [
    "PackedSequence", "invert_permutation", "pack_padded_sequence", "pack_sequence",
    "pad_packed_sequence", "pad_sequence", "unpack_sequence", "unpad_sequence",
]  # fmt: skip


class _Packed(NamedTuple):
    data: Tensor
    batch_sizes: Tensor
    sorted_indices: Tensor | None
    unsorted_indices: Tensor | None


class PackedSequence(_Packed, metaclass=PrintsAsTorch):
    """Sequences of different lengths without padding, as the recurrent layers take them.

    `data` has the first step of every sequence, then the second of those that have one, and so on.
    `batch_sizes` counts the rows of each step. The two orders lead to longest first, and back.

    >>> torch.nn.utils.rnn.pack_sequence([torch.tensor([1, 2, 3]), torch.tensor([10])])[:2]
    (tensor([ 1, 10,  2,  3]), tensor([2, 1, 1]))
    """

    __slots__ = ()
    _torch_name = "torch.nn.utils.rnn.PackedSequence"

    def __new__(
        cls,
        data: Tensor,
        batch_sizes: Tensor,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> Self:
        if not batch_sizes.is_cpu:
            raise ValueError("batch_sizes should always be on CPU")
        if unsorted_indices is None:
            unsorted_indices = invert_permutation(sorted_indices)
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    def to(
        self,
        *targets: DType | DeviceLike | Tensor | None,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
        non_blocking: bool = False,
        copy: bool = False,
    ) -> Self:
        """Convert `data`, as `Tensor.to` does. The two orders move with it."""
        data = self.data.to(*targets, device=device, dtype=dtype, copy=copy)
        if data is self.data:
            return self
        orders = (self.sorted_indices, self.unsorted_indices)
        moved = [None if order is None else order.to(data.device) for order in orders]
        return type(self)(data, self.batch_sizes, *moved)

    @property
    def is_cuda(self) -> bool:
        """Whether `data` is on the GPU."""
        return self.data.is_cuda

    def pin_memory(self) -> Self:
        """Does nothing, as for a tensor."""
        return self

    def cpu(self) -> Self:
        """`to("cpu")`."""
        return self.to("cpu")

    def cuda(self) -> Self:
        """`to("cuda")`."""
        return self.to("cuda")

    def double(self) -> Self:
        """`to(torch.float64)`."""
        return self.to(dtypes.float64)

    def float(self) -> Self:
        """`to(torch.float32)`."""
        return self.to(dtypes.float32)

    def half(self) -> Self:
        """`to(torch.float16)`."""
        return self.to(dtypes.float16)

    def long(self) -> Self:
        """`to(torch.int64)`."""
        return self.to(dtypes.int64)

    def int(self) -> Self:
        """`to(torch.int32)`."""
        return self.to(dtypes.int32)

    def short(self) -> Self:
        """`to(torch.int16)`."""
        return self.to(dtypes.int16)

    def char(self) -> Self:
        """`to(torch.int8)`."""
        return self.to(dtypes.int8)

    def byte(self) -> Self:
        """`to(torch.uint8)`."""
        return self.to(dtypes.uint8)


@entry_point
def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    """The order that undoes `permutation`."""
    return None if permutation is None else permutation.argsort()


def _checked_lengths(lengths: Tensor | Sequence[int], steps: int, count: int) -> Tensor:
    given = as_tensor(lengths, device=lengths.device if isinstance(lengths, Tensor) else CPU).long()
    if given.ndim != 1 or not given.is_cpu:
        raise RuntimeError(
            f"'lengths' argument should be a 1D CPU int64 tensor, but got {given.ndim}D "
            f"{given.device} Long tensor"
        )
    if len(given) != count:
        raise RuntimeError(
            f"Expected `len(lengths)` to be equal to batch_size, but got {len(given)} "
            f"(batch_size={count})"
        )
    if given.min() <= 0:
        raise RuntimeError(
            "Length of all samples has to be greater than 0, but found an element in 'lengths' "
            "that is <= 0"
        )
    if given.max() > steps:
        raise RuntimeError(
            f"a length of {int(given.max())} is more than the input's {steps} time steps: is "
            "batch_first right?"
        )
    return given


@entry_point
def pack_padded_sequence(
    input: Tensor,
    lengths: Tensor | Sequence[int],
    batch_first: bool = False,
    enforce_sorted: bool = True,
) -> PackedSequence:
    """Pack a padded batch (length, batch, ...), so that a recurrent layer skips the padding.

    Unless `enforce_sorted` is False, the longest sequence must come first.
    """
    padded = input.transpose(0, 1) if batch_first else input
    if not padded.numel():
        raise RuntimeError("Cannot pack empty tensors.")
    lengths, order = _checked_lengths(lengths, padded.size(0), padded.size(1)), None
    if not enforce_sorted:
        lengths, order = lengths.sort(descending=True)
        order = order.to(input.device)
        padded = padded.index_select(1, order)
    sizes = lengths.numpy()
    if any(earlier < later for earlier, later in pairwise(sizes)):
        raise RuntimeError(
            "`lengths` array must be sorted in decreasing order when `enforce_sorted` is True. You "
            "can pass `enforce_sorted=False` to pack_padded_sequence and/or pack_sequence to "
            "sidestep this requirement if you do not need ONNX exportability."
        )
    is_real = np.arange(sizes[0])[:, None] < sizes
    data = padded.flatten(0, 1).index_select(0, _rows_where(is_real, input))
    batch_sizes = tensor(is_real.sum(1), dtype=dtypes.int64, device=CPU)
    return PackedSequence(shown_as("PackPaddedSequenceBackward0", data), batch_sizes, order)


def _rows_where(is_real: np.ndarray, like: Tensor) -> Tensor:
    return constant(np.flatnonzero(is_real).astype(np.int64), like)


@entry_point
def pad_packed_sequence(
    sequence: PackedSequence,
    batch_first: bool = False,
    padding_value: float = 0.0,
    total_length: int | None = None,
) -> tuple[Tensor, Tensor]:
    """Undo `pack_padded_sequence`: the padded batch in its first order, and the lengths."""
    data, sizes = sequence.data, sequence.batch_sizes.numpy()
    steps = len(sizes) if total_length is None else total_length
    if steps < len(sizes):
        raise ValueError(
            "Expected total_length to be at least the length of the longest sequence in input, but "
            f"got total_length={steps} and max sequence length being {len(sizes)}"
        )
    is_real = np.arange(sizes[0]) < sizes[:, None]
    padded = data.new_full((steps, int(sizes[0]), *data.shape[1:]), padding_value)
    padded.flatten(0, 1).index_copy_(0, _rows_where(is_real, data), data)
    lengths = tensor(is_real.sum(0), dtype=dtypes.int64, device=CPU)
    padded = padded.transpose(0, 1) if batch_first else padded
    if (order := sequence.unsorted_indices) is None:
        return padded, lengths
    return padded.index_select(0 if batch_first else 1, order), lengths[order.cpu()]


@entry_point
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
    if not (given := list(sequences)):
        raise RuntimeError("received an empty list of sequences")
    listed = tensor_list("pad_sequence", given)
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


@entry_point
def unpad_sequence(
    padded_sequences: Tensor, lengths: Tensor | Sequence[int], batch_first: bool = False
) -> list[Tensor]:
    """Undo `pad_sequence`: a copy of each sequence, without its padding."""
    sequences = padded_sequences.unbind(0 if batch_first else 1)
    return [
        shown_as("IndexBackward0", sequence[:length].clone())
        for sequence, length in zip(sequences, map(int, lengths), strict=True)
    ]


@entry_point
def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    """`pad_sequence`, then `pack_padded_sequence`."""
    lengths = [sequence.size(0) for sequence in sequences]
    return pack_padded_sequence(pad_sequence(sequences), lengths, enforce_sorted=enforce_sorted)


@entry_point
def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    """Undo `pack_sequence`."""
    return unpad_sequence(*pad_packed_sequence(packed_sequences, batch_first=True), True)


__getattr__ = refusing(__name__)
