"""Samplers: the order in which a DataLoader visits a dataset.

They draw the random numbers that PyTorch's draw, and at the same moments: nothing until the first
index is asked for. One draw more or less would change every later number in a seeded program.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain, islice, repeat
from typing import Generic, TypeVar, cast

from ... import Generator, Tensor, as_tensor, empty, float64, int64, multinomial, randint, randperm
from ..._core.mirroring import Mirrored
from ..._core.naming import refusing

__all__ = [
    "BatchSampler", "RandomSampler", "Sampler", "SequentialSampler", "SubsetRandomSampler",
    "WeightedRandomSampler",
]  # fmt: skip

Index = TypeVar("Index", covariant=True)
Item = TypeVar("Item")

_DRAWS_AT_ONCE = 32


def _length(dataset: object) -> int:
    if not isinstance(dataset, Sized):
        raise TypeError(f"object of type {type(dataset).__name__!r} has no len()")
    return len(dataset)


class Sampler(Generic[Index]):
    """An iterable of indexes. A subclass writes `__iter__`, and `__len__` if it can."""

    def __iter__(self) -> Iterator[Index]:
        raise NotImplementedError("Subclasses of Sampler should implement __iter__.")


class SequentialSampler(Sampler[int], Mirrored, torch_module="utils.data.sampler"):
    """Every index, in order."""

    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(_length(self.data_source)))

    def __len__(self) -> int:
        return _length(self.data_source)


class RandomSampler(Sampler[int], Mirrored, torch_module="utils.data.sampler"):
    """Every index in a new order each time or, with `replacement`, independent draws."""

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Generator | None = None,
    ) -> None:
        if not isinstance(replacement, bool):
            raise TypeError(_not_boolean("replacement", replacement))
        self.data_source, self.replacement, self.generator = data_source, replacement, generator
        self._num_samples = num_samples
        _check_count("num_samples", self.num_samples)

    @property
    def num_samples(self) -> int:
        """How many indexes one pass gives."""
        return _length(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        size, generator = _length(self.data_source), self.generator
        if size == 0:
            raise ValueError("cannot sample from an empty dataset")
        if generator is None:
            generator = Generator().manual_seed(_draw_seed(None))
        # The last round is drawn even if none of it is needed.
        round_size = _DRAWS_AT_ONCE if self.replacement else size
        full_rounds, rest = divmod(self.num_samples, round_size)
        for count in chain(repeat(round_size, full_rounds), [rest]):
            if self.replacement:
                yield from randint(size, (count,), generator=generator).tolist()
            else:
                yield from randperm(size, generator=generator)[:count].tolist()

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int], Mirrored, torch_module="utils.data.sampler"):
    """The given indexes, in a new order each time."""

    def __init__(self, indices: Sequence[int], generator: Generator | None = None) -> None:
        self.indices, self.generator = indices, generator

    def __iter__(self) -> Iterator[int]:
        for position in randperm(len(self.indices), generator=self.generator).tolist():
            yield self.indices[position]

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int], Mirrored, torch_module="utils.data.sampler"):
    """`num_samples` indexes, each drawn with a chance in proportion to its weight."""

    def __init__(
        self,
        weights: Sequence[float] | Tensor,
        num_samples: int,
        replacement: bool = True,
        generator: Generator | None = None,
    ) -> None:
        _check_count("num_samples", num_samples)
        if not isinstance(replacement, bool):
            raise ValueError(_not_boolean("replacement", replacement))
        self.weights = as_tensor(weights, dtype=float64)
        if self.weights.ndim != 1:
            raise ValueError(
                "weights should be a 1d sequence but given weights have shape "
                f"{tuple(self.weights.shape)}"
            )
        self.num_samples, self.replacement, self.generator = num_samples, replacement, generator

    def __iter__(self) -> Iterator[int]:
        yield from multinomial(
            self.weights, self.num_samples, self.replacement, generator=self.generator
        ).tolist()

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[int]], Mirrored, torch_module="utils.data.sampler"):
    """Another sampler's indexes, in lists of `batch_size`.

    >>> list(torch.utils.data.BatchSampler(range(5), batch_size=2, drop_last=False))
    [[0, 1], [2, 3], [4]]
    """

    def __init__(self, sampler: Iterable[int], batch_size: int, drop_last: bool) -> None:
        _check_count("batch_size", batch_size)
        if not isinstance(drop_last, bool):
            raise ValueError(_not_boolean("drop_last", drop_last))
        self.sampler, self.batch_size, self.drop_last = sampler, batch_size, drop_last

    def __iter__(self) -> Iterator[list[int]]:
        return _in_batches(self.sampler, self.batch_size, self.drop_last)

    def __len__(self) -> int:
        return _count_batches(len(cast("Sized", self.sampler)), self.batch_size, self.drop_last)


def _in_batches(items: Iterable[Item], size: int, drop_last: bool) -> Iterator[list[Item]]:
    remaining = iter(items)

    def next_batch() -> list[Item]:
        nonlocal remaining
        batch = list(islice(remaining, size))
        if len(batch) == size:
            return batch
        remaining = iter(())  # a stream that has ended is not asked again
        return [] if drop_last else batch

    # Unlike a generator, this goes on after an item has raised an error.
    return iter(next_batch, [])


def _count_batches(items: int, size: int, drop_last: bool) -> int:
    return items // size if drop_last else -(-items // size)


def _draw_seed(generator: Generator | None) -> int:
    return int(empty((), dtype=int64).random_(generator=generator))


def _check_count(name: str, value: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value <= 0:
        raise ValueError(f"{name} should be a positive integer value, but got {name}={value}")


def _not_boolean(name: str, value: object) -> str:
    return f"{name} should be a boolean value, but got {name}={value}"


__getattr__ = refusing(__name__)
