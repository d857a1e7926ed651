"""The limits in docs/limits.md. Each is refused at once, in a process with little memory."""

import functools
import gc
import os
import subprocess
import sys

import pytest

pytest.importorskip("resource")

# Each attempt, with the class and a part of the text of its refusal. `x` must stay as it is.
ATTEMPTS = {
    "torch.zeros([1] * 65)": "RuntimeError 64 dims",
    "x.view([3] + [1] * 64)": "RuntimeError 64 dims",
    "x[(None,) * 64]": "Error 64 dims",
    "torch.tensor(loop)": "ValueError ",
    "torch.tensor(deep)": "ValueError ",
    "x[loop,]": "Error ",
    "torch.zeros(2, -1)": "RuntimeError negative",
    "x.repeat(-1)": "RuntimeError negative",
    "torch.zeros(2**40, 2**40)": "RuntimeError overflow",
    "torch.zeros(2**64)": "Error ",
    "x.as_strided((2,), (2**63,))": "RuntimeError 64 bits",
    "x.as_strided((1,), (1,), 2**63)": "RuntimeError 64 bits",
    "x.as_strided((3,), (2**62,))": "RuntimeError out of bounds",
    "x.expand(2**62, 2**62, 3)": "RuntimeError overflow",
    "torch.ones(10**12)": "RuntimeError 4000000000000 bytes",
    "torch.rand(10**12)": "RuntimeError  bytes",
    "torch.randn(10**12)": "RuntimeError  bytes",
    "torch.randperm(10**12)": "RuntimeError  bytes",
    "torch.eye(10**6)": "RuntimeError 4000000000000 bytes",
    "torch.arange(10**12)": "RuntimeError 8000000000000 bytes",
    "x.expand(10**11, 3) + 1": "RuntimeError 1200000000000 bytes",
    "x.expand(10**11, 3).contiguous()": "RuntimeError 1200000000000 bytes",
    "x.repeat(10**11)": "RuntimeError 1200000000000 bytes",
    "x.resize_(10**12)": "RuntimeError 4000000000000 bytes",
    "torch.ones(10**6, 1) + torch.ones(10**6)": "RuntimeError 4000000000000 bytes",
    "torch.ones(10**6, 1) @ torch.ones(1, 10**6)": "RuntimeError 4000000000000 bytes",
    "torch.arange(0, float('inf'))": "RuntimeError range",
    "torch.arange(0, 1, 0)": "RuntimeError step",
    "torch.arange(0, 1, 1e-300)": "RuntimeError ",
    "x[2**32 + 1]": "IndexError out of bounds",
    "x[2**64 + 1]": "Error ",
    "x[torch.tensor([2**32 + 1])]": "IndexError out of bounds",
    "x[[0, 2**64]]": "Error ",
    "x.gather(0, torch.tensor([2**32 + 1]))": "RuntimeError out of bounds",
    "x.index_select(0, torch.tensor([-(2**63)]))": "Error out of",
    "x.index_fill_(0, torch.tensor([0, 2**32]), 9)": "IndexError out of bounds",
    "x.scatter_(0, torch.tensor([0, 3]), 9)": "RuntimeError out of bounds",
    "x.__setitem__([0, 3], 9)": "IndexError out of bounds",
    "x.add_(torch.ones(2))": "RuntimeError must match",
    "x[0].expand(10**6, 10**6).tolist()": "RuntimeError can't allocate",
    "torch.candle.Tensor.zeros((10**6, 10**6), torch.candle.DType.F32)": "Error can't allocate",
    "x.add_(2**70)": "OverflowError 64 bits",
}

PROGRAM = """
import resource, sys
import tensorlite as torch
from tests.errors import is_deliberate

x, loop, deep = torch.tensor([1.0, 2.0, 3.0]), [], [0]
loop += [loop, loop]
for _ in range(5000):
    deep = [deep]
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for attempt in sys.argv[1:]:
    try:
        eval(attempt)
        print("no error", flush=True)
    except Exception as error:
        is_clean = is_deliberate(error) and x.tolist() == [1, 2, 3]
        print(type(error).__name__ if is_clean else "unclean", repr(str(error)), flush=True)
"""


@pytest.fixture(scope="module")
def outcomes():
    single_threaded = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-W", "error", "-c", PROGRAM, *ATTEMPTS]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120, env=single_threaded)
    return dict(zip(ATTEMPTS, run.stdout.splitlines(), strict=False))


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_is_refused_clearly(outcomes, attempt):
    wanted_class, _, wanted_text = ATTEMPTS[attempt].partition(" ")
    error_class, _, text = outcomes[attempt].partition(" ")
    assert error_class.endswith(wanted_class), outcomes[attempt]
    assert wanted_text in text


def test_every_cache_is_bounded():
    import tensorlite  # noqa: F401

    caches = [obj for obj in gc.get_objects() if type(obj) is type(functools.lru_cache(len))]
    ours = [cache for cache in caches if cache.__module__.startswith("tensorlite")]
    assert len(ours) > 10
    assert [cache.__qualname__ for cache in ours if cache.cache_info().maxsize is None] == []
