"""Datasets, samplers and the loader."""

import random

import numpy as np
import pytest

import tensorlite as torch
from tensorlite.utils import data


def table():
    return data.TensorDataset(torch.arange(20.0).view(10, 2), torch.arange(10))


def labels(loader):
    return [y.tolist() for _, y in loader]


def test_a_shuffle_is_a_permutation_from_a_seed_drawn_after_the_workers_seed():
    torch.manual_seed(0)
    _, seed = torch.empty(2, dtype=torch.int64).random_().tolist()
    wanted = torch.randperm(10, generator=torch.Generator().manual_seed(seed)).view(2, 5).tolist()
    next_draw = torch.rand(1).item()
    for workers in (0, 3):
        torch.manual_seed(0)
        assert labels(data.DataLoader(table(), 5, shuffle=True, num_workers=workers)) == wanted
        assert torch.rand(1).item() == next_draw


def test_workers_draw_from_generators_of_their_own():
    class Noise:
        def __len__(self):
            return 3

        def __getitem__(self, index):
            return torch.rand(1).item(), random.random(), data.get_worker_info().id

    torch.manual_seed(0)
    seed, next_draw = torch.empty((), dtype=torch.int64).random_().item(), torch.rand(1).item()
    first, second = (
        torch.rand(2, generator=torch.Generator().manual_seed(seed + i)).tolist() for i in (0, 1)
    )
    torch.manual_seed(0)
    started, pythons = [], random.getstate()
    loader = data.DataLoader(Noise(), None, num_workers=2, worker_init_fn=started.append)
    draws, _, ids = zip(*loader, strict=True)
    assert (draws, ids, started) == ((first[0], second[0], first[1]), (0, 1, 0), [0, 1])
    assert (torch.rand(1).item(), random.getstate()) == (next_draw, pythons)
    assert data.get_worker_info() is None


@pytest.mark.parametrize(("drop_last", "sizes"), [(False, [4, 4, 2]), (True, [4, 4])])
def test_the_last_batch(drop_last, sizes):
    class Stream(data.IterableDataset):
        def __iter__(self):
            return iter(table())

        def __len__(self):
            return 10

    for dataset in (table(), Stream()):
        loader = data.DataLoader(dataset, 4, drop_last=drop_last)
        assert (list(map(len, labels(loader))), len(loader)) == (sizes, len(sizes))


def test_taking_rows_at_once_equals_stacking_them_and_copies():
    whole = table()
    part = data.Subset(data.Subset(whole, [9, 7, 5, -1]), [3, 1, 2])
    [batch] = data.DataLoader(part, 3)
    assert repr(batch) == repr(data.default_collate(list(part)))
    batch[1].zero_()
    assert whole.tensors[1].tolist() == list(range(10))


def test_a_subclass_is_asked_for_each_sample():
    class Doubled(data.TensorDataset):
        def __getitem__(self, index):
            return self.tensors[0][index] * 2

    assert next(iter(data.DataLoader(Doubled(torch.arange(3)), 3))).tolist() == [0, 2, 4]


def test_split_and_join():
    parts = data.random_split(range(11), [0.5, 0.3, 0.2])
    joined = data.ConcatDataset(parts)
    assert (list(map(len, parts)), sorted(joined)) == ([6, 3, 2], list(range(11)))
    assert joined[-1] == parts[2][1]


def test_weighted_sampling_skips_zero_weights():
    assert set(data.WeightedRandomSampler([0, 1, 0], 9)) == {1}


def test_collate_keeps_the_structure():
    batch = data.default_collate([{"x": np.ones(1, "int8"), "y": (0.5, "a")}] * 2)
    assert (batch["x"].dtype, batch["x"].shape) == (torch.int8, (2, 1))
    assert (batch["y"][0].dtype, batch["y"][1]) == (torch.float64, ("a", "a"))


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: data.TensorDataset(torch.ones(2), torch.ones(3)), AssertionError, "mismatch"),
        (lambda: data.TensorDataset(np.ones(2)), TypeError, "not ndarray"),
        (lambda: data.random_split(range(5), [2, 2]), ValueError, "Sum of input lengths"),
        (lambda: data.random_split(range(5), [7, -2]), ValueError, "must be counts"),
        (lambda: data.DataLoader([1], 0), ValueError, "batch_size=0"),
        (lambda: data.DataLoader([1], shuffle=True, sampler=[0]), ValueError, "exclusive"),
        (lambda: data.DataLoader([], shuffle=True), ValueError, "num_samples=0"),
        (lambda: setattr(data.DataLoader([1]), "batch_size", 2), ValueError, "should not be set"),
        (lambda: list(data.DataLoader(table(), sampler=[10])), IndexError, "10"),
        (lambda: data.default_collate([[1], [1, 2]]), RuntimeError, "equal size"),
        (lambda: data.default_collate([None]), TypeError, "NoneType"),
    ],
)
def test_refusals(call, error, text):
    with pytest.raises(error, match=text):
        call()


def test_a_long_random_sampler_starts_without_a_list_of_its_rounds():
    sampler = torch.utils.data.RandomSampler(range(2), num_samples=10**15)
    assert next(iter(sampler)) in (0, 1)
