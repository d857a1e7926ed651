"""Seeded random tensors print the same text as in PyTorch, under every print option."""

import numpy as np
import pytest
import torch

import tensorlite
from tests.table.rows import DTYPES, FLOATS

LIBRARIES = (tensorlite, torch)
FLOAT8 = ("float8_e4m3fn", "float8_e5m2")


@pytest.fixture(autouse=True)
def _default_options():
    yield
    for library in LIBRARIES:
        library.set_printoptions(profile="default")
        library.set_default_dtype(library.float32)


def random_values(rng, dtype):
    rank = rng.integers(0, 5)
    shape = rng.integers(0 if rng.random() < 0.1 else 1, (2, 60, 14, 9, 6)[rank], rank)
    if rank and rng.random() < 0.15:
        shape[rng.integers(rank)] *= 1200 // max(shape.prod(), 1) + 1
    if dtype not in FLOATS + FLOAT8:
        return rng.integers(-1, 2, shape) * rng.integers(0, 10 ** rng.integers(1, 13), shape)
    spread = 10 ** (rng.choice([0, 0, 1, 4]) * rng.random(shape))
    values = rng.uniform(1, 2, shape) * spread * 10.0 ** rng.choice([-9, -4, -1, 0, 0, 1, 3, 8])
    values = np.array(values * rng.choice([1, 1, rng.choice([1, -1])], shape))
    if rng.random() < 0.3:
        values = np.array(values.round())
    odd = rng.random(shape) < rng.choice([0, 0, 0.2, 1])
    values[odd] = rng.choice([0.0, -0.0, np.nan, np.inf, -np.inf], odd.sum())
    return values.clip(-400, 400) if dtype in FLOAT8 else values


def random_options(rng):
    choices = {
        "precision": [0, 1, 2, 8],
        "threshold": [0, 5, 50, float("inf")],
        "edgeitems": [0, 1, 2, 5],
        "linewidth": [1, 20, 50, 140],
        "profile": ["default", "short", "full"],
        "sci_mode": [True, False],
    }
    return {k: v[rng.integers(len(v))] for k, v in choices.items() if rng.random() < 0.25}


def text_in(library, values, dtype, options, default, variant):
    library.set_printoptions(profile="default")
    library.set_printoptions(**options)
    library.set_default_dtype(getattr(library, default))
    tensor = library.tensor(np.array(values)).to(getattr(library, dtype))
    if variant == "reversed":
        tensor = tensor.permute(list(reversed(range(tensor.ndim))))
    elif variant != "plain" and dtype in FLOATS:
        tensor.requires_grad_()
        tensor = tensor.clone() if variant == "result" else tensor
    return repr(tensor), str(tensor), f"{tensor}"


@pytest.mark.parametrize("dtype", [*DTYPES, "uint32", *FLOAT8])
def test_random_tensors_print_alike(dtype):
    rng = np.random.default_rng(list(dtype.encode()))
    for _ in range(400 if dtype in FLOATS else 80):
        case = (
            random_values(rng, dtype),
            dtype,
            random_options(rng),
            rng.choice(["float32", "float32", "float64", "float16"]),
            rng.choice(["plain", "reversed", "leaf", "result"]),
        )
        assert text_in(tensorlite, *case) == text_in(torch, *case), case[1:]


def test_a_subclass_prints_under_its_name():
    ours, theirs = (type("Image", (lib.Tensor,), {})([[1, 2], [3, 4.5]]) for lib in LIBRARIES)
    assert repr(ours) == repr(theirs)
