"""Datasets, and ways to join and split them."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import accumulate, chain
from typing import Any, Generic, TypeVar, cast

from ... import Generator, Tensor, randperm
from ..._core.errors import warn
from ..._core.mirroring import Mirrored
from ..._core.naming import refusing
from ..._core.tracebacks import entry_point

__all__ = [
    "ChainDataset", "ConcatDataset", "Dataset", "IterableDataset", "Subset", "TensorDataset",
    "random_split",
]  # fmt: skip

Sample = TypeVar("Sample", covariant=True)


def _length(dataset: object) -> int:
    """`len`, which datasets usually have but need not."""
    return len(cast("Sized", dataset))


class Dataset(Generic[Sample]):
    """Samples that are looked up by index. A subclass writes `__getitem__` and `__len__`.

    `__getitem__` gives one sample, with no batch dim in its shape. A DataLoader fails without
    `__len__`.

    >>> class Squares(torch.utils.data.Dataset):
    ...     def __len__(self):
    ...         return 3
    ...
    ...     def __getitem__(self, index):
    ...         return index, index**2
    >>> next(iter(torch.utils.data.DataLoader(Squares(), batch_size=3)))
    [tensor([0, 1, 2]), tensor([0, 1, 4])]
    """

    def __getitem__(self, index: Any) -> Sample:
        raise NotImplementedError("Subclasses of Dataset should implement __getitem__.")

    def __add__(self, other: Dataset[Sample]) -> Dataset[Sample]:
        return ConcatDataset([self, other])


class IterableDataset(Dataset[Sample], Iterable[Sample]):
    """Samples that come as a stream. A subclass writes `__iter__`."""

    def __add__(self, other: Dataset[Sample]) -> Dataset[Sample]:
        return ChainDataset([self, other])


class TensorDataset(Dataset[tuple[Tensor, ...]], Mirrored, torch_module="utils.data.dataset"):
    """Sample `i` is row `i` of each tensor.

    >>> torch.utils.data.TensorDataset(torch.eye(2), torch.tensor([7, 8]))[1]
    (tensor([0., 1.]), tensor(8))
    """

    def __init__(self, *tensors: Tensor) -> None:
        for tensor in tensors:
            if not isinstance(tensor, Tensor):
                raise TypeError(f"TensorDataset takes tensors, not {type(tensor).__name__}")
        if any(tensor.size(0) != tensors[0].size(0) for tensor in tensors):
            raise AssertionError("Size mismatch between tensors")
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple([tensor[index] for tensor in self.tensors])

    def __len__(self) -> int:
        return self.tensors[0].size(0)


class Subset(Dataset[Sample], Mirrored, torch_module="utils.data.dataset"):
    """The samples of `dataset` at `indices`."""

    def __init__(self, dataset: Dataset[Sample], indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, idx: Any) -> Sample:
        if isinstance(idx, list):
            return self.dataset[[self.indices[i] for i in idx]]
        return self.dataset[self.indices[idx]]

    def __len__(self) -> int:
        return len(self.indices)


class ConcatDataset(Dataset[Sample], Mirrored, torch_module="utils.data.dataset"):
    """Several datasets, end to end."""

    def __init__(self, datasets: Iterable[Dataset[Sample]]) -> None:
        self.datasets = list(datasets)
        if not self.datasets:
            raise AssertionError("datasets should not be an empty iterable")
        if any(isinstance(dataset, IterableDataset) for dataset in self.datasets):
            raise AssertionError("ConcatDataset does not support IterableDataset")
        self.cumulative_sizes = list(accumulate(map(_length, self.datasets)))

    def __getitem__(self, idx: int) -> Sample:
        size = self.cumulative_sizes[-1]
        if idx < -size:
            raise ValueError("absolute value of index should not exceed dataset length")
        if idx >= size:
            raise IndexError(f"index {idx} is out of range for a dataset of {size} samples")
        idx = idx + size if idx < 0 else idx
        which = bisect.bisect(self.cumulative_sizes, idx)
        return self.datasets[which][idx - self.cumulative_sizes[which - 1] if which else idx]

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class ChainDataset(IterableDataset[Sample], Mirrored, torch_module="utils.data.dataset"):
    """Several streams, one after the other."""

    def __init__(self, datasets: Iterable[Dataset[Sample]]) -> None:
        self.datasets = list(datasets)
        if not all(isinstance(stream, IterableDataset) for stream in self.datasets):
            raise AssertionError("ChainDataset only supports IterableDataset")

    def __iter__(self) -> Iterator[Sample]:
        return chain.from_iterable(cast("list[IterableDataset[Sample]]", self.datasets))

    def __len__(self) -> int:
        return sum(map(_length, self.datasets))


@entry_point
def random_split(
    dataset: Dataset[Sample], lengths: Sequence[float], generator: Generator | None = None
) -> list[Subset[Sample]]:
    """Deal the samples at random into subsets. `lengths` are counts, or fractions that sum to 1.

    Args:
        dataset: anything with `len` and indexing. The subsets refer to it, and copy nothing.
        lengths: one for each subset. It fails if they do not add up to the whole.
        generator: a stream of random numbers other than the default one.

    >>> [len(part) for part in torch.utils.data.random_split(range(10), [0.75, 0.25])]
    [8, 2]
    """
    size = _length(dataset)
    if math.isclose(sum(lengths), 1) and sum(lengths) <= 1:
        lengths = _shares(size, lengths)
    if sum(lengths) != size:
        raise ValueError("Sum of input lengths does not equal the length of the input dataset!")
    if any(length < 0 or length != int(length) for length in lengths):
        raise ValueError(f"lengths must be counts, or fractions that sum to 1, but got {lengths}")
    order = randperm(size, generator=generator).tolist()
    ends = list(accumulate(map(int, lengths)))
    return [Subset(dataset, order[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def _shares(size: int, fractions: Sequence[float]) -> list[int]:
    """Round each share down, then deal out what is left, from the first."""
    for position, fraction in enumerate(fractions):
        if not 0 <= fraction <= 1:
            raise ValueError(f"Fraction at index {position} is not between 0 and 1")
    counts = [math.floor(size * fraction) for fraction in fractions]
    for position in range(size - sum(counts)):
        counts[position % len(counts)] += 1
    if 0 in counts:
        warn(f"Length of split at index {counts.index(0)} is 0.")
    return counts


__getattr__ = refusing(__name__)
