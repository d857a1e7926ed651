import numpy as np
import pytest

from tensorlite._kernels.selection import extreme_positions


@pytest.mark.parametrize("shape", [(1024, 300), (1951, 211), (500, 700), (3, 1100, 130)])
@pytest.mark.parametrize("largest", [True, False])
def test_lines_across_memory_give_the_first_extreme_or_nan(shape, largest):
    rng = np.random.default_rng(0)
    array = rng.integers(0, 900, shape).astype(np.float32)  # with many ties
    array[rng.random(shape) < 2e-4] = np.nan
    array[..., -1, ::7] = 1000 if largest else -1
    dim = len(shape) - 2
    wanted = (array.argmax if largest else array.argmin)(dim, keepdims=True)
    assert np.array_equal(extreme_positions(array, dim, largest), wanted)
