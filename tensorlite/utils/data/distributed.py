"""Sharing a dataset out among several processes."""

from __future__ import annotations

from collections.abc import Iterator, Sized
from itertools import cycle, islice

from ... import Generator, randperm
from ..._core.mirroring import Mirrored
from ..._core.naming import refusing
from ...distributed import _no_process_group
from .sampler import Sampler

__all__ = ["DistributedSampler"]


class DistributedSampler(Sampler[int], Mirrored, torch_module="utils.data.distributed"):
    """Every `num_replicas`th index, from `rank` on. Both must be given: there is no group to ask.

    >>> list(DistributedSampler(range(5), num_replicas=2, rank=1, shuffle=False))
    [1, 3, 0]
    """

    def __init__(
        self,
        dataset: Sized,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        if num_replicas is None or rank is None:
            raise _no_process_group("Without num_replicas and rank, DistributedSampler")
        if not 0 <= rank < num_replicas:
            raise ValueError(
                f"Invalid rank {rank}, rank should be in the interval [0, {num_replicas - 1}]"
            )
        self.dataset, self.num_replicas, self.rank = dataset, num_replicas, rank
        self.shuffle, self.seed, self.drop_last, self.epoch = shuffle, seed, drop_last, 0
        whole, left_over = divmod(len(dataset), num_replicas)
        self.num_samples = whole + (left_over > 0 and not drop_last)
        self.total_size = self.num_samples * num_replicas

    def set_epoch(self, epoch: int) -> None:
        """Choose the shuffle. It is the same on every pass until this is called again."""
        self.epoch = epoch

    def __iter__(self) -> Iterator[int]:
        size, generator = len(self.dataset), Generator().manual_seed(self.seed + self.epoch)
        order = randperm(size, generator=generator).tolist() if self.shuffle else range(size)
        return islice(cycle(order), self.rank, self.total_size, self.num_replicas)

    def __len__(self) -> int:
        return self.num_samples


__getattr__ = refusing(__name__)
