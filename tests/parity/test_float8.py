"""The 8-bit floats hold the same bits as PyTorch's, in range and out of it."""

import numpy as np
import pytest
import torch

import tensorlite

both_formats = pytest.mark.parametrize("name", ["float8_e4m3fn", "float8_e5m2"])


def bits(library, values, name):
    return library.from_numpy(values).to(getattr(library, name)).view(library.uint8).numpy()


@both_formats
@pytest.mark.parametrize("source", [np.float16, np.float32, np.float64])
def test_every_float16_value_gives_the_same_bits(name, source):
    with np.errstate(invalid="ignore"):
        values = np.arange(2**16).astype(np.uint16).view(np.float16).astype(source)
    np.testing.assert_array_equal(bits(tensorlite, values, name), bits(torch, values, name))


@both_formats
@pytest.mark.parametrize(
    "values",
    [np.array([1e30, -1e300, 1e-30, 1.0625 + 2.0**-40, 1.125 + 2.0**-40]), np.arange(-600, 70000)],
)
def test_huge_tiny_and_integer_values_give_the_same_bits(name, values):
    np.testing.assert_array_equal(bits(tensorlite, values, name), bits(torch, values, name))


@both_formats
def test_every_bit_pattern_has_the_same_value(name):
    ours, theirs = (
        library.arange(256).to(library.uint8).view(getattr(library, name)).float().numpy()
        for library in (tensorlite, torch)
    )
    np.testing.assert_array_equal(ours, theirs)


@both_formats
def test_they_print_the_same(name):
    ours, theirs = (
        repr(library.tensor([0.1, -2.7, 300.0, 1e5]).to(getattr(library, name)))
        for library in (tensorlite, torch)
    )
    assert ours == theirs
