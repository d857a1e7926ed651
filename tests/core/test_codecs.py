"""Every bit pattern and every rounding tie of the narrow floats, against ml_dtypes."""

import ml_dtypes
import numpy as np
import pytest

from tensorlite._core import codecs, dtypes

BITS = {
    "float16": 16, "bfloat16": 16, "float8_e4m3fn": 8, "float8_e5m2": 8, "float8_e8m0fnu": 8,
    "float6_e2m3fn": 6, "float6_e3m2fn": 6, "float4_e2m1fn": 4,
}  # fmt: skip
every_format = pytest.mark.parametrize("name", BITS)


@pytest.fixture(autouse=True)
def _quiet():
    with np.errstate(all="ignore"):
        yield


def oracle(name):
    return np.float16 if name == "float16" else getattr(ml_dtypes, name)


def patterns(name):
    return np.arange(2 ** BITS[name]).astype(np.uint16 if BITS[name] == 16 else np.uint8)


def finite_values(name):
    values = patterns(name).view(oracle(name)).astype(np.float64)
    return np.unique(values[np.isfinite(values)])


def encode(name, values):
    stored = dtypes.dtype_named(name)._codec.encode(np.asarray(values, np.float32))
    return stored.view(patterns(name).dtype)


def decode(name, codes):
    dtype = dtypes.dtype_named(name)
    return dtype._codec.decode(codes.view(dtype._stored))


@every_format
def test_every_bit_pattern_decodes_and_comes_back(name):
    codes = patterns(name)
    ours, theirs = decode(name, codes), codes.view(oracle(name)).astype(np.float32)
    is_number = ~np.isnan(theirs)
    assert ours.dtype == np.float32
    np.testing.assert_array_equal(np.isnan(ours), ~is_number)
    assert ours[is_number].tobytes() == theirs[is_number].tobytes()
    np.testing.assert_array_equal(encode(name, ours)[is_number], codes[is_number])
    assert np.isnan(decode(name, encode(name, ours[~is_number]))).all()


@every_format
def test_every_tie_and_its_neighbours_round_as_the_oracle_does(name):
    values = finite_values(name)
    ties = ((values[:-1] + values[1:]) / 2).astype(np.float32)
    probes = np.concatenate([ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf)])
    if name == "float8_e8m0fnu":  # see the next test
        probes = probes[probes >= 1.5 * 2.0**-127]
    expected = probes.astype(oracle(name)).view(patterns(name).dtype)
    np.testing.assert_array_equal(encode(name, probes), expected)


def test_e8m0_takes_the_nearest_power_between_its_two_smallest():
    # ml_dtypes rounds all of this stretch up, because float32 is subnormal there.
    assert encode("float8_e8m0fnu", [1.25 * 2.0**-127, 1.75 * 2.0**-127]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("float16", [65519, 65520, -1e9], [65504, np.inf, -np.inf]),
        ("bfloat16", [3.39e38, 3.4e38], [255 * 2.0**120, np.inf]),
        ("float8_e4m3fn", [465, np.inf, -np.inf, np.nan], [448, 448, -448, np.nan]),
        ("float8_e5m2", [61439, 61440, -1e9, np.nan], [57344, np.inf, -np.inf, np.nan]),
        ("float8_e8m0fnu", [0, np.inf, -1, np.nan], [2.0**-127, 2.0**127, np.nan, np.nan]),
        ("float6_e2m3fn", [8, -np.inf, np.nan], [7.5, -7.5, 0]),
        ("float6_e3m2fn", [32, -np.inf, np.nan], [28, -28, 0]),
        ("float4_e2m1fn", [8, -np.inf, np.nan], [6, -6, 0]),
    ],
)
def test_values_out_of_range(name, given, expected):
    np.testing.assert_array_equal(decode(name, encode(name, given)), expected)


def test_a_float64_just_above_a_tie_rounds_up():
    above_tie = np.array([1.0625 + 2.0**-40])
    assert codecs.E4M3.decode(codecs.E4M3.encode(above_tie)) == 1.125
    assert codecs.E4M3.decode(codecs.E4M3.encode(above_tie.astype(np.float32))) == 1


@every_format
@pytest.mark.parametrize("values", [np.array(2.0), np.ones((0, 3)), np.array([[1, 2], [4, 1]]).T])
def test_any_shape_and_order_is_kept(name, values):
    result = decode(name, encode(name, values))
    assert isinstance(result, np.ndarray)
    np.testing.assert_array_equal(result, values.astype(np.float32), strict=True)
