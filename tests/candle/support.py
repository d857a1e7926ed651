"""What the dialect's tests share. A table row is a line of a lesson, and what it must give."""

import math

import numpy as np
import pytest

import tensorlite
from tensorlite import candle
from tensorlite.candle import DType, Tensor


def run(code):
    """Evaluate an expression among the dialect's names and a few fresh tensors."""
    return eval(
        code,
        {name: getattr(candle, name) for name in candle.__all__}
        | DType.__members__
        | {"new": Tensor.new, "nan": math.nan, "inf": math.inf, "np": np, "torch": tensorlite}
        | {
            "s": Tensor.new(2.5),
            "v": Tensor.new([10.0, 20.0, 30.0]),
            "m": Tensor.new([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]),
            "cube": Tensor.arange(0.0, 24.0).reshape((2, 3, 4)),
            "ints": Tensor.new([1, 2, 3], DType.U32),
            "none": Tensor.zeros((2, 0), DType.F32),
        },
    )


def table(rows):
    """Parametrise a test with the `code` and `expected` of each row."""
    return pytest.mark.parametrize(("code", "expected"), rows, ids=[code for code, _ in rows])


def values(t):
    return np.reshape(t.flatten_all().to_vec1(), t.dims()).tolist()


def describe(result):
    """A tensor as its dtype and values, and anything else as its `repr`."""
    if isinstance(result, Tensor):
        return f"{result.dtype()} {values(result)}"
    if type(result) in (list, tuple) and result and isinstance(result[0], Tensor):
        return "; ".join(map(describe, result))
    return repr(result)


def share_buffer(a, b):
    return a.storage_and_layout()[0] == b.storage_and_layout()[0]
