"""Convolutions, pools and resizing, beyond the recorded cases."""

import re

import pytest

from tensorlite.candle import Error

from .support import describe, run, table


def run_on_image(code):
    return run(f"(lambda x: {code})(m.reshape((1, 1, 2, 3)))")


@table(
    [
        ("new([[[[nan, 1., 2., nan]]]]).max_pool2d((1, 2))", "F32 [[[[nan, 2.0]]]]"),
        ("x.to_dtype(U32).max_pool2d(2)", "U32 [[[[5]]]]"),
        ("x.to_dtype(BF16).avg_pool2d(2)", "BF16 [[[[3.0]]]]"),
        ("x.to_dtype(U8).upsample_bilinear2d(1, 2, False)", "U8 [[[[2, 4]]]]"),
        ("x.t().upsample_bilinear2d(3, 2, False)", "F32 [[[[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]]]"),
        ("x[0].conv1d(x[0].t().contiguous().t(), 0, 1, 1, 1)", "F32 [[[91.0]]]"),
        ("x[:0].conv2d(x, 0, 1, 1, 1).dims()", "[0, 1, 1, 1]"),
    ]
)
def test_value(code, expected):
    assert describe(run_on_image(code)) == expected


@table(
    [
        ("x.conv2d(x, 0, 1, 2, 1)", "does not fit"),
        ("x.conv2d(x, 0, 0, 1, 1)", "attempt to divide by zero"),
        ("x.conv2d(x, (0, 1), 1, 1, 1)", "expected an int, got tuple"),
        ("x.conv2d(x[:, :, :0], 0, 1, 1, 1)", "the kernel is empty"),
        ("x[0].conv1d(Tensor.ones((3, 1, 1), F32), 0, 1, 1, 2)", "3 output channels do not divide"),
        ("x.to_dtype(BF16).conv2d(x.to_dtype(BF16), 0, 1, 1, 1)", "BF16 for op matmul"),
        ("x.conv_transpose2d(x, 2, 0, 1, 1)", "leaves no output"),
        ("x.to_dtype(I64).avg_pool2d(2)", "only zeros"),
        ("x.max_pool2d((1, 1, 1))", "an int or a pair"),
        ("x[:, :, :0].upsample_nearest2d(2, 2)", "no elements"),
        ("x.upsample_bilinear2d_with_scale(nan, 1., False)", "positive and finite"),
    ]
)
def test_refusal(code, expected):
    with pytest.raises(Error, match=re.escape(expected)):
        run_on_image(code)
