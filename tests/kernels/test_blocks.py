import numpy as np
import pytest

import tensorlite as torch


@pytest.mark.parametrize(
    ("shape", "order"),
    [
        ((701, 613), (1, 0)),
        ((300, 1024), (1, 0)),
        ((90001, 3), (1, 0)),
        ((3, 401, 307), (0, 2, 1)),
        ((301, 2, 307), (2, 1, 0)),
        ((1, 700, 1, 200), (2, 3, 0, 1)),
    ],
)
@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "int16"])
def test_large_copies_reorder_and_cast(shape, order, dtype):
    array = np.random.default_rng(0).uniform(-999, 999, shape).astype(np.float32)
    source, wanted = torch.from_numpy(array).permute(order), array.transpose(order).astype(dtype)
    target = torch.zeros(wanted.shape, dtype=getattr(torch, dtype))
    assert np.array_equal(target.copy_(source).numpy(), wanted)
    assert np.array_equal(source.to(target.dtype).numpy(), wanted)
    assert np.array_equal(
        target.copy_(source[:1]).numpy(), np.broadcast_to(wanted[:1], wanted.shape)
    )
