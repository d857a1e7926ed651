"""Batches against PyTorch's, with the generators' positions at every point of a pass."""

import collections
import random

import numpy as np
import pytest
import torch

import tensorlite


def table(lib, size=10):
    return lib.utils.data.TensorDataset(lib.arange(size * 2.0).view(size, 2), lib.arange(size))


class Eager:
    """A batch sampler that draws as soon as it is started."""

    def __init__(self, lib):
        self.lib = lib

    def __iter__(self):
        return iter(self.lib.randperm(10).view(5, 2).tolist())


OPTIONS = [
    lambda lib, g: {},
    lambda lib, g: {"batch_size": None, "shuffle": True},
    lambda lib, g: {"batch_size": 3, "shuffle": True},
    lambda lib, g: {"batch_size": 3, "shuffle": True, "generator": g},
    lambda lib, g: {"batch_size": 5, "shuffle": True, "generator": g},
    lambda lib, g: {"batch_size": 3, "shuffle": True, "generator": g, "drop_last": True},
    lambda lib, g: {"batch_size": 3, "shuffle": True, "generator": g, "num_workers": 1},
    lambda lib, g: {"shuffle": True, "num_workers": 1, "persistent_workers": True},
    lambda lib, g: {"batch_sampler": Eager(lib)},
    lambda lib, g: {"batch_sampler": Eager(lib), "num_workers": 1},
    lambda lib, g: {"sampler": lib.utils.data.SubsetRandomSampler([1, 5, 7]), "batch_size": 2},
    lambda lib, g: {"sampler": lib.utils.data.WeightedRandomSampler([1, 5, 7], 6)},
    lambda lib, g: {"sampler": lib.utils.data.WeightedRandomSampler([1, 5, 7], 2, False, g)},
    lambda lib, g: {"sampler": lib.utils.data.RandomSampler(range(9), True, 40, g)},
    lambda lib, g: {"sampler": lib.utils.data.RandomSampler(range(4), num_samples=11)},
]


@pytest.mark.parametrize("options", OPTIONS)
def test_loader(options):
    def trace(lib):
        lib.manual_seed(3)
        own = lib.Generator().manual_seed(4)

        def draws():
            return [lib.randint(1000, (1,), generator=g).item() for g in (None, own)]

        loader = lib.utils.data.DataLoader(table(lib), **options(lib, own))
        seen = [draws()]
        for _ in range(2):
            batches = iter(loader)
            seen += [draws(), *[(repr(batch), draws()) for batch in batches], draws()]
        return seen

    assert trace(tensorlite) == trace(torch)


@pytest.mark.parametrize("lengths", [[3, 8], [11, 0], [0.7, 0.2, 0.1], [0.5, 0.5], [1]])
def test_random_split(lengths):
    def trace(lib):
        lib.manual_seed(1)
        parts = lib.utils.data.random_split(table(lib, 11), lengths)
        batches = list(lib.utils.data.DataLoader(parts[0], 4, shuffle=True))
        joined = list(lib.utils.data.ConcatDataset(parts))
        return repr(([part.indices for part in parts], batches, joined, lib.rand(1)))

    assert trace(tensorlite) == trace(torch)


@pytest.mark.parametrize(
    "options",
    [
        {"batch_size": 3},
        {"batch_size": 3, "drop_last": True},
        {},
        {"batch_size": 3, "num_workers": 1},
    ],
)
def test_streams(options):
    def trace(lib):
        class Noise(lib.utils.data.IterableDataset):
            def __iter__(self):
                return (lib.rand(1) for _ in range(4))

            def __len__(self):
                return 4

        lib.manual_seed(0)
        loader = lib.utils.data.DataLoader(Noise() + Noise(), **options)
        return repr((len(loader), list(loader), lib.rand(1)))

    assert trace(tensorlite) == trace(torch)


@pytest.mark.parametrize(
    "options",
    [{}, {"persistent_workers": True}, {"worker_init_fn": np.random.seed, "shuffle": True}],
)
@pytest.mark.filterwarnings("ignore:This DataLoader will create")
def test_a_dataset_that_draws_in_workers(options):
    def trace(lib):
        class Noise(list):
            def __getitem__(self, index):
                worker = lib.utils.data.get_worker_info()
                return lib.rand(1), random.random(), np.random.rand(), worker.id, worker.seed

        lib.manual_seed(0)
        loader = lib.utils.data.DataLoader(Noise(range(7)), 2, num_workers=2, **options)
        return repr((list(loader), list(loader), lib.rand(1)))

    assert trace(tensorlite) == trace(torch)


Point = collections.namedtuple("Point", "x y")


@pytest.mark.parametrize("function", ["default_collate", "default_convert"])
@pytest.mark.parametrize(
    "sample",
    [
        1, 2.5, True, "a", b"a", np.float32(1), np.float64(1), np.int32(1), np.ones((2, 1), "u1"),
        ("a", 1.0), [1, [2, 3]], range(2), Point(1, "b"), {"a": np.ones(1), "b": (1,)},
        collections.OrderedDict(a=1),
    ],
)  # fmt: skip
def test_collate(function, sample):
    ours, theirs = (getattr(lib.utils.data, function)([sample] * 2) for lib in (tensorlite, torch))
    assert repr(ours) == repr(theirs)


@pytest.mark.parametrize("drop_last", [False, True])
@pytest.mark.parametrize("size", [2, 9, 11])
def test_distributed_sampler(size, drop_last):
    def share(lib):
        sampler = lib.utils.data.DistributedSampler(range(size), 3, 2, seed=4, drop_last=drop_last)
        sampler.set_epoch(1)
        return list(sampler), len(sampler)

    assert share(tensorlite) == share(torch)
