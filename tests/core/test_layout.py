"""Layout against NumPy, on random chains of views of `arange`, whose values are their positions."""

import math
import random

import numpy as np
import pytest

from tensorlite._core import dtypes
from tensorlite._core.layout import Layout, row_major
from tensorlite._core.ordering import dense_like
from tensorlite._core.storage import Storage


def random_shape_of(numel, rng):
    sizes = []
    for _ in range(rng.randint(0, 3)):
        sizes.append(rng.choice([size for size in range(1, numel + 1) if numel % size == 0]))
        numel //= sizes[-1]
    return (*sizes, numel)


def random_step(layout, array, rng):
    """The same view, by Layout and by NumPy."""
    rank = array.ndim
    step = rng.choice(["narrow", "select", "permute", "unfold", "diagonal", "expand", "view"])
    if rank == 0 or rng.random() < 0.1:
        dim = rng.randint(0, rank)
        return layout.unsqueeze(dim), np.expand_dims(array, dim)
    dim = rng.randrange(rank)
    size, before = array.shape[dim], (slice(None),) * dim
    if step == "narrow":
        cut = slice(rng.randint(0, size // 2), rng.randint(size // 2, size), rng.randint(1, 3))
        length = len(range(size)[cut])
        return layout.narrow(dim, cut.start, length, cut.step), array[(*before, cut)]
    if step == "select" and size:
        index = rng.randrange(size)
        return layout.select(dim, index), array[(*before, index, ...)]
    if step == "unfold" and size and rank < 5:
        width, hop = rng.randint(1, size), rng.randint(1, 2)
        windows = np.lib.stride_tricks.sliding_window_view(array, width, dim)
        return layout.unfold(dim, width, hop), windows[(*before, slice(None, None, hop))]
    if step == "diagonal" and rank > 1:
        cut = (rng.randint(-2, 2), *rng.sample(range(rank), 2))
        return layout.diagonal(*cut), array.diagonal(*cut)
    if step == "expand" and array.size < 200 and rank < 5:
        shape = (2, *[rng.randint(1, 3) if size == 1 else size for size in array.shape])
        return layout.expand(shape), np.broadcast_to(array, shape)
    if step == "view" and array.size:
        shape = random_shape_of(array.size, rng)
        reshaped, view = array.reshape(shape), layout.view(shape)
        assert (view is not None) == np.shares_memory(reshaped, array)
        return (layout, array) if view is None else (view, reshaped)
    if rng.random() < 0.3:
        return layout.squeeze(tuple(range(rank))), array.squeeze()
    order = tuple(rng.sample(range(rank), rank))
    return layout.permute(order), array.transpose(order)


@pytest.mark.parametrize("seed", range(10))
def test_chains_of_views_agree_with_numpy(seed):
    rng = random.Random(seed)
    for _ in range(40):
        shape = tuple(rng.randint(1, 6) for _ in range(rng.randint(0, 4)))
        storage = Storage(np.arange(math.prod(shape), dtype=np.int64))
        layout, array = row_major(shape), storage.buffer.reshape(shape)
        for _ in range(6):
            layout, array = random_step(layout, array, rng)
            positions = array.ravel().tolist()
            distinct = len(set(positions)) == len(positions)
            assert layout.shape == array.shape
            assert list(layout.positions()) == positions
            assert np.array_equal(storage.window(layout, dtypes.int64), array)
            assert layout.is_contiguous == array.flags.c_contiguous
            assert layout.end == max(positions, default=-1) + 1
            assert distinct or layout.may_overlap()
            span = layout.end - layout.offset if positions else 0
            assert layout.is_dense() == (distinct and span == len(positions))
            assert sorted(dense_like(layout).positions()) == list(range(len(positions)))


@pytest.mark.parametrize(
    ("shape", "strides", "offset"),
    [
        ((-1,), (1,), 0),
        ((2,), (-1,), 1),
        ((2,), (1,), -1),
        ((2,), (2**63,), 0),
        ((2,), (1,), 2**63),
        ((2**32, 2**32), (0, 0), 0),
        ((1,) * 65, (1,) * 65, 0),
    ],
)
def test_impossible_layouts_are_refused(shape, strides, offset):
    with pytest.raises(RuntimeError):
        Layout(shape, strides, offset)


def test_no_window_reaches_outside_its_buffer():
    storage = Storage(np.zeros(6, np.float32))
    assert storage.window(Layout((2, 2), (3, 1), 1), dtypes.float32).shape == (2, 2)
    with pytest.raises(RuntimeError, match="storage size of 28 are out of bounds"):
        storage.window(Layout((2, 2), (3, 1), 2), dtypes.float32)
