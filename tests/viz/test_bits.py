import math
import re
import struct

import pytest

import tensorlite as torch
from tensorlite import candle, viz


def row(value, dtype):
    """The bits, the stored value and the verdict."""
    _, *fields, stored = re.split(r"  +", str(viz.bits(value, dtype)).splitlines()[-1])
    value, verdict = re.fullmatch(r"(\S+) \((.*)\)", stored).groups()
    return " ".join(field.split()[0] for field in fields), value, verdict


@pytest.mark.parametrize("value", [0.1, -2.5, 6e-8, -0.0, 1000.3, math.inf])
@pytest.mark.parametrize(
    ("dtype", "code", "widths"),
    [
        (torch.half, ">e", [1, 5, 10]),
        (torch.float, ">f", [1, 8, 23]),
        (torch.double, ">d", [1, 11, 52]),
    ],
)
def test_ieee_floats_agree_with_struct(value, dtype, code, widths):
    packed = struct.pack(code, value)
    fields, stored, _ = row(value, dtype)
    assert fields.replace(" ", "") == "".join(f"{byte:08b}" for byte in packed)
    assert list(map(len, fields.split())) == widths
    assert float(stored) == struct.unpack(code, packed)[0]


@pytest.mark.parametrize(
    ("value", "dtype", "expected"),
    [
        (257, torch.bfloat16, ("0 10000111 0000000", "256.0", "rounded down by 1")),
        (1e5, torch.float16, ("0 11111 0000000000", "inf", "too large: overflowed")),
        (1e-9, torch.float16, ("0 00000 0000000000", "0.0", "too small: underflowed to 0")),
        (-1.5, candle.DType.F4, ("1 01 1", "-1.5", "exact")),
        (100.0, candle.DType.F4, ("0 11 1", "6.0", "too large: clamped")),
        (4, candle.DType.F8E8M0, ("10000001", "4.0", "exact")),
        (300.0, torch.uint8, ("11111111", "255", "clamped to 0..255")),
        (300, torch.uint8, ("00101100", "44", "wrapped: only the low 8 bits are kept")),
        (-2.7, torch.int8, ("1 1111110", "-2", "truncated toward 0")),
        (math.nan, torch.uint8, ("00000000", "0", "NaN becomes 0")),
        (0.5, torch.bool, ("00000001", "True", "all but 0 is True")),
    ],
)
def test_what_storing_did(value, dtype, expected):
    assert row(value, dtype) == expected


def test_a_tensor_shows_its_own_dtype():
    assert str(viz.bits(torch.tensor([1.5]).half())) == str(viz.bits(1.5, torch.float16))
    with pytest.raises(ValueError, match=r"shape \(2,\)"):
        viz.bits(torch.zeros(2))
    with pytest.raises(TypeError, match="must be torch"):
        viz.bits(1.0, "float32")


def test_float64_does_not_claim_to_hold_a_tenth():
    # The nearest double is 0.1000000000000000055511...
    assert "rounded up by 5.55e-18" in str(viz.bits(0.1, torch.float64))
    for value in (0.5, math.inf, 1e22, torch.tensor(0.1)):
        assert "exact" in str(viz.bits(value, torch.float64))
