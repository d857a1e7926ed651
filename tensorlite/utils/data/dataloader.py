"""DataLoader: a sampler's indexes go in, and batches come out."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import partial
from itertools import cycle, islice, repeat
from typing import Any, Generic, TypeVar, cast

from ... import Generator, strided, tensor
from ..._core.mirroring import Mirrored, publish
from ..._core.naming import refusing
from ._collate import default_collate, default_convert
from ._workers import Worker, get_worker_info
from .dataset import Dataset, IterableDataset, Subset, TensorDataset
from .sampler import (
    BatchSampler,
    RandomSampler,
    SequentialSampler,
    _count_batches,
    _draw_seed,
    _in_batches,
)

__all__ = ["DataLoader", "default_collate", "default_convert", "get_worker_info"]

Sample = TypeVar("Sample", covariant=True)

# The samplers are built from these, so changing one later would have no effect.
_FIXED = ("batch_sampler", "batch_size", "dataset", "drop_last", "persistent_workers", "sampler")


class DataLoader(Generic[Sample], Mirrored, torch_module="utils.data.dataloader"):
    """An iterable of batches. All the work is done in this process, whatever `num_workers` is.

    Args:
        dataset: a `Dataset`, or anything with `len` and indexing.
        batch_size: samples in a batch. None gives them one by one.
        shuffle: take a new random order for each pass.
        sampler, batch_sampler: your own order of indexes, or of lists of them.
        num_workers, worker_init_fn, prefetch_factor, persistent_workers: these only make the random
            numbers those of PyTorch's workers.
        collate_fn: makes a batch of a list of samples. The default stacks them.
        drop_last: leave out a last batch that is smaller.
        generator: the stream that shuffles.
        pin_memory, pin_memory_device, timeout, multiprocessing_context, in_order: have no effect.

    Samples `(x, y)` give batches `[xs, ys]`: copies, with a new first dim of `batch_size` in their
    shape. It fails if the samples' shapes differ, or with both `shuffle` and a `sampler`.

    >>> list(torch.utils.data.DataLoader(range(5), batch_size=2))
    [tensor([0, 1]), tensor([2, 3]), tensor([4])]
    """

    _is_built = False
    _workers_: Sequence[Worker] = ()  # the persistent ones, once started

    def __init__(
        self,
        dataset: Dataset[Sample],
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[int] | None = None,
        batch_sampler: Iterable[list[int]] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], object] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        multiprocessing_context: object = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        _check_workers(num_workers, prefetch_factor, persistent_workers)
        if isinstance(dataset, IterableDataset) and (
            shuffle or sampler is not None or batch_sampler is not None
        ):
            raise ValueError(
                "DataLoader with IterableDataset: expected unspecified shuffle, sampler and "
                "batch_sampler options"
            )
        if sampler is not None and shuffle:
            raise ValueError("sampler option is mutually exclusive with shuffle")
        if batch_sampler is not None:
            if batch_size != 1 or shuffle or sampler is not None or drop_last:
                raise ValueError(
                    "batch_sampler option is mutually exclusive with batch_size, shuffle, "
                    "sampler, and drop_last"
                )
            batch_size = None
        elif batch_size is None and drop_last:
            raise ValueError(
                "batch_size=None option disables auto-batching and is mutually exclusive with "
                "drop_last"
            )

        if sampler is None:
            sized = cast("Sized", dataset)
            sampler = (
                RandomSampler(sized, generator=generator) if shuffle else SequentialSampler(sized)
            )
        if batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate
        if num_workers and prefetch_factor is None:
            prefetch_factor = 2

        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        self.sampler, self.batch_sampler, self.generator = sampler, batch_sampler, generator
        self.collate_fn: Callable[[Any], object] = collate_fn
        self.num_workers, self.prefetch_factor = num_workers, prefetch_factor
        self.persistent_workers, self.worker_init_fn = persistent_workers, worker_init_fn
        # Without worker processes, these have nothing to act on.
        self.pin_memory, self.pin_memory_device = pin_memory, pin_memory_device
        self.timeout, self.in_order = timeout, in_order
        self.multiprocessing_context = multiprocessing_context
        self._is_built = True

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_built and name in _FIXED:
            raise ValueError(
                f"{name} attribute should not be set after {type(self).__name__} is initialized"
            )
        super().__setattr__(name, value)

    @property
    def _index_sampler(self) -> Iterable[Any]:
        return self.sampler if self.batch_sampler is None else self.batch_sampler

    def __len__(self) -> int:
        if isinstance(self.dataset, IterableDataset):
            samples = len(cast("Sized", self.dataset))
            return _count_batches(samples, self.batch_size or 1, self.drop_last)
        return len(cast("Sized", self._index_sampler))

    def __iter__(self) -> Iterator[Any]:
        if isinstance(self.dataset, IterableDataset):
            # One worker reads a stream: several would each read all of it.
            workers = self._workers_ or self._start_workers_(min(self.num_workers, 1))
            if not workers:
                return _SingleProcessDataLoaderIter(self, self._stream_())
            run = workers[0].run
            return _SingleProcessDataLoaderIter(self, map(run, repeat(run(self._stream_).__next__)))

        # Samplers draw random numbers, so they are started and read just when PyTorch does it.
        indexes, workers = iter(self._index_sampler), self._workers_
        if not workers:
            workers = self._start_workers_(self.num_workers)
            if not workers:
                return _SingleProcessDataLoaderIter(self, map(self._fetch_, indexes))
            indexes = iter(self._index_sampler)
        indexes = _read_ahead(indexes, len(workers) * (self.prefetch_factor or 2))
        jobs = (partial(self._fetch_, index) for index in indexes)
        return _SingleProcessDataLoaderIter(self, map(Worker.run, cycle(workers), jobs))

    def __getstate__(self) -> dict[str, object]:
        """A copy starts workers of its own."""
        return {name: value for name, value in vars(self).items() if name != "_workers_"}

    def _start_workers_(self, count: int) -> Sequence[Worker]:
        seed = _draw_seed(self.generator)  # PyTorch draws it even for no workers
        workers = [Worker(i, count, seed, self.dataset, self.worker_init_fn) for i in range(count)]
        if self.persistent_workers:
            self._workers_ = workers
        return workers

    def _stream_(self) -> Iterator[object]:
        items = iter(cast("Iterable[object]", self.dataset))
        if self.batch_size is not None:
            items = _in_batches(items, self.batch_size, self.drop_last)
        return map(self.collate_fn, items)

    def _fetch_(self, index: Any) -> object:
        if self.batch_sampler is None:
            return self.collate_fn(self.dataset[index])
        dataset, indexes = self.dataset, index
        while type(dataset) is Subset:
            indexes = [dataset.indices[i] for i in indexes]
            dataset = dataset.dataset
        if self.collate_fn is default_collate and _can_take_rows(dataset, indexes):
            rows = tensor(indexes)
            return [whole[rows] for whole in cast("TensorDataset", dataset).tensors]
        if fetch_many := getattr(dataset, "__getitems__", None):
            return self.collate_fn(fetch_many(indexes))
        return self.collate_fn([dataset[i] for i in indexes])


class _SingleProcessDataLoaderIter(
    Iterator[object], Mirrored, torch_module="utils.data.dataloader"
):
    """One pass over a DataLoader."""

    def __init__(self, loader: Sized, batches: Iterator[object]) -> None:
        self._loader, self._batches = loader, batches

    def __next__(self) -> object:
        return next(self._batches)

    def __len__(self) -> int:
        return len(self._loader)


def _check_workers(count: int, prefetch_factor: int | None, persistent: bool) -> None:
    if count < 0:
        raise ValueError(
            "num_workers option should be non-negative; use num_workers=0 to disable "
            "multiprocessing."
        )
    if prefetch_factor is not None and (count == 0 or prefetch_factor < 1):
        raise ValueError("prefetch_factor option must be positive, and needs num_workers > 0")
    if persistent and count == 0:
        raise ValueError("persistent_workers option needs num_workers > 0")


def _read_ahead(items: Iterator[object], count: int) -> Iterator[object]:
    """The same items, each read `count` turns early. The first are read at once."""
    waiting = deque(islice(items, count))

    def hand_out() -> Iterator[object]:
        while waiting:
            waiting.extend(islice(items, 1))
            yield waiting.popleft()

    return hand_out()


def _can_take_rows(dataset: object, indexes: object) -> bool:
    """Whether indexing each tensor once gives just what stacking its rows one by one would."""
    return (
        type(dataset) is TensorDataset
        and type(indexes) is list
        and set(map(type, indexes)) == {int}
        and all(
            whole.layout is strided and whole.is_contiguous() and not whole.requires_grad
            for whole in dataset.tensors
        )
    )


publish(
    "torch.utils.data._utils.collate",
    default_collate=default_collate,
    default_convert=default_convert,
)

__getattr__ = refusing(__name__)
