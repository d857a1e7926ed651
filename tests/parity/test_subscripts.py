"""Seeded random subscripts, read and written, against PyTorch."""

import math
import random

import numpy as np
import pytest
import torch

import tensorlite
from tests.parity.compare import assert_same, assert_same_values, attempt
from tests.table.rows import weighted_total

pytestmark = pytest.mark.filterwarnings("ignore:indexing with dtype torch.uint8")

CASES_PER_SEED = 150


def random_index(rng, size, block):
    shape = [n if rng.random() < 0.8 else 1 for n in block[rng.randrange(len(block)) :]]
    beyond = rng.random() < 0.03
    count = math.prod(shape)
    values = [rng.randint(-size - beyond, max(size - 1 + beyond, 0)) for _ in range(count)]
    array = f"np.array({values}, dtype='int64').reshape({shape})"
    return rng.choice(
        [
            array,
            f"{array}.tolist()",
            f"torch.tensor({array})",
            f"torch.tensor({array}).int()",
            f"torch.tensor({array}.T.copy()).permute({list(reversed(range(len(shape))))})",
        ]
    )


def random_mask(rng, shape):
    values = [rng.random() < 0.5 for _ in range(math.prod(shape))]
    array = f"np.array({values}, dtype=bool).reshape({shape})"
    tensors = [f"torch.tensor({array})", f"torch.tensor({array}).byte()"]
    # PyTorch miscounts the dims of a mask that is not yet a tensor.
    return rng.choice([*tensors, array, f"{array}.tolist()"] if len(shape) == 1 else tensors)


def random_key(rng, shape):
    """The source text of a subscript, which is valid more often than not."""
    block = [rng.randint(1, 3) for _ in range(rng.randint(1, 2))]
    items, rest = [], list(shape)
    while (rest and rng.random() < 0.85) or rng.random() < 0.1:
        kind = rng.choices(
            ["int", "slice", "whole", "index", "mask", "new", "ellipsis"], [3, 3, 2, 4, 1, 2, 1]
        )[0]
        if kind == "new":
            items.append(
                rng.choice(["None", "None", "None", "True", "False", "torch.tensor(True)"])
            )
        elif kind == "ellipsis":
            items.append("...")
            rest = rest[rng.randint(0, len(rest)) :]
        elif kind == "mask" and rest:
            rank = rng.randint(1, min(len(rest), 2))
            items.append(random_mask(rng, rest[:rank]))
            rest = rest[rank:]
        else:
            size = rest.pop(0) if rest else 1
            items.append(random_item(rng, kind, size, block))
    return items[0] if len(items) == 1 and rng.random() < 0.5 else f"({', '.join([*items, ''])})"


def random_item(rng, kind, size, block):
    if kind == "int":
        value = rng.randint(-size, size if rng.random() < 0.1 else max(size - 1, 0))
        return rng.choice(["{}", "{}", "np.int32({})", "torch.tensor({})"]).format(value)
    if kind == "slice":
        start, stop = (rng.choice([None, rng.randint(-size - 1, size + 1)]) for _ in range(2))
        return f"slice({start}, {stop}, {rng.choice([None, None, 1, 2, 3])})"
    return random_index(rng, size, block) if kind == "index" else "slice(None)"


def random_cases(seed):
    rng = random.Random(seed)
    for _ in range(CASES_PER_SEED):
        stored = [rng.choice([1, 2, 3, 3, 4, 4]) for _ in range(rng.randint(0, 4))]
        order = list(range(len(stored)))
        if rng.random() < 0.4:
            rng.shuffle(order)
        yield rng, stored, order, random_key(rng, [stored[dim] for dim in order])


def numbered(library, shape, tracked, start=0.0):
    values = start + np.arange(math.prod(shape), dtype=np.float64).reshape(shape)
    return library.tensor(values, requires_grad=tracked)


def evaluate(library, key):
    return eval(key, {"torch": library, "np": np})


def assert_same_gradients(ours, theirs, our_leaves, their_leaves):
    if isinstance(theirs, Exception) or not theirs.requires_grad:
        return
    weighted_total(tensorlite, ours).backward()
    weighted_total(torch, theirs).backward()
    for our_leaf, their_leaf in zip(our_leaves, their_leaves, strict=True):
        assert (our_leaf.grad is None) == (their_leaf.grad is None)
        if their_leaf.grad is not None:
            assert_same_values(our_leaf.grad, their_leaf.grad)


def read(library, stored, order, key, tracked):
    leaf = numbered(library, stored, tracked)
    x = leaf.permute(order)
    return leaf, x, attempt(library, lambda: x[evaluate(library, key)])


def write(library, stored, order, key, tracked, value_shape):
    leaves = [
        numbered(library, stored, tracked),
        numbered(library, value_shape or (), tracked, 500),
    ]
    x = leaves[0].permute(order).clone()
    value = -1 if value_shape is None else leaves[1]
    failure = attempt(library, lambda: x.__setitem__(evaluate(library, key), value))
    return leaves, x, failure


@pytest.mark.parametrize("seed", range(10))
def test_reading(seed):
    for rng, stored, order, key in random_cases(seed):
        tracked = rng.random() < 0.5
        print(stored, order, key)
        our_leaf, our_x, ours = read(tensorlite, stored, order, key, tracked)
        their_leaf, their_x, theirs = read(torch, stored, order, key, tracked)
        assert_same(ours, theirs, [our_x], [their_x])
        assert_same_gradients(ours, theirs, [our_leaf], [their_leaf])


@pytest.mark.parametrize("seed", range(10, 20))
def test_writing(seed):
    for rng, stored, order, key in random_cases(seed):
        tracked, value_shape = rng.random() < 0.5, None
        picked = read(torch, stored, order, key, False)[2]
        # Which value wins at a repeated index is undefined, so those get a number.
        is_distinct = torch.is_tensor(picked) and picked.unique().numel() == picked.numel()
        if is_distinct and rng.random() < 0.7:
            sizes = [size if rng.random() < 0.8 else 1 for size in picked.shape]
            value_shape = [1] * rng.randint(0, 1) + sizes[rng.randint(0, len(sizes)) :]
        print(stored, order, key, value_shape)
        our_leaves, our_x, ours = write(tensorlite, stored, order, key, tracked, value_shape)
        their_leaves, their_x, theirs = write(torch, stored, order, key, tracked, value_shape)
        assert_same(ours, theirs)
        if theirs is None:
            assert_same(our_x, their_x)
            assert_same_gradients(our_x, their_x, our_leaves, their_leaves)
        else:
            assert_same_values(our_x, numbered(torch, stored, False).permute(order))
