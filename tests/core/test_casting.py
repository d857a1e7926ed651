"""The casting rules against plain Python arithmetic, on every path that casts."""

import math

import numpy as np
import pytest

import tensorlite as torch
from tensorlite._kernels.blocks import BLOCK_SIZE

INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.uint32, torch.int64]
FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
EDGES = [
    sign * (2.0**power + nudge)
    for power in (0, 7, 8, 15, 16, 31, 32, 63, 64, 100)
    for nudge in (-1024, -1, -0.5, 0, 0.5)
    for sign in (1, -1)
] + [math.inf, -math.inf, math.nan]


def by_assignment(source, dtype):
    target = torch.zeros(source.shape, dtype=dtype)
    target[:] = source
    return target


PATHS = {
    "to": lambda source, dtype: source.to(dtype),
    "copy_": lambda source, dtype: torch.zeros(source.shape, dtype=dtype).copy_(source),
    "assignment": by_assignment,
    "strided": lambda source, dtype: source.expand(2, -1).T.to(dtype)[:, 1],
    "0-d": lambda source, dtype: torch.stack([value.to(dtype) for value in source]),
    "large": lambda source, dtype: source.repeat(BLOCK_SIZE // 50).to(dtype)[-len(source) :],
}


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("target", INTEGERS, ids=str)
def test_floats_truncate_and_clamp(path, target):
    limits = torch.iinfo(target)
    for dtype in FLOATS:
        source = torch.tensor(EDGES, dtype=torch.float64).to(dtype)
        expected = [
            0 if math.isnan(value) else int(min(max(value, limits.min), limits.max))
            for value in source.tolist()
        ]
        assert PATHS[path](source, target).tolist() == expected


@pytest.mark.parametrize("target", INTEGERS, ids=str)
def test_integers_keep_their_low_bits(target):
    values = [0, -1, 127, 128, 300, -300, 2**31, 2**32 + 5, -(2**63), 2**63 - 1]
    limits = torch.iinfo(target)
    expected = [(value - limits.min) % 2**limits.bits + limits.min for value in values]
    assert torch.tensor(values).to(target).tolist() == expected


def test_float64_reaches_float16_through_float32():
    just_above_a_tie = 1 + 2**-11 + 2**-30
    assert float(np.float16(just_above_a_tie)) == 1 + 2**-10
    assert torch.tensor(just_above_a_tie, dtype=torch.float64).half().item() == 1


@pytest.mark.parametrize(
    ("dtype", "size"),
    [(torch.bool, 1), (torch.int16, 2), (torch.uint32, 4), (torch.bfloat16, 2), (torch.half, 2)],
)
def test_each_dtype_has_its_real_size(dtype, size):
    assert torch.zeros(5, dtype=dtype).untyped_storage().nbytes() == 5 * size


def test_uint32_computes_like_any_integer():
    t = torch.tensor([1, 2**32 - 1], dtype=torch.uint32)
    assert (t + 1).tolist() == [2, 0]
    assert (t + torch.tensor([-2, 1], dtype=torch.int8)).tolist() == [-1, 2**32]
    assert t.sum().item() == 2**32


def test_many_floats_round_to_float16_as_numpy_rounds_them():
    halves = np.arange(0x7C01, dtype=np.uint16).view(np.float16).astype(np.float32)
    ties = halves[:-1] + np.diff(np.minimum(halves, 65536)) / 2
    near = [np.nextafter(ties, np.float32(end)) for end in (0, np.inf)]
    values = np.concatenate([halves, ties, *near, np.float32([1e-45, 1e5, 3e38])])
    values = np.concatenate([values, -values])
    with np.errstate(over="ignore"):
        assert torch.from_numpy(values).half().numpy().tobytes() == values.astype("f2").tobytes()
