"""What a script asks about dtypes and devices, and `assert_close`, against PyTorch."""

import numpy as np
import pytest
import torch

import tensorlite

FLOATS = ["float8_e4m3fn", "float8_e5m2", "float16", "bfloat16", "float32", "float64"]
QUESTIONS = [
    *[
        f"torch.finfo(torch.{d}), torch.finfo(torch.{d}).eps, torch.finfo(torch.{d}).max"
        for d in FLOATS
    ],
    *[f"torch.iinfo(torch.{d}), torch.iinfo(torch.{d}).min" for d in ("uint8", "int16", "int64")],
    "torch.device('cuda:1'), str(torch.device('cuda', 0)), torch.device('cpu').type, x.device",
    "type(x), type(x.shape), type(x.dtype), type(x.device), type(x.max(0)), x.layout",
    "torch.backends.mps.is_available(), torch.backends.cudnn.version(), torch.version.cuda",
    "torch.xpu.is_available(), torch.xpu.device_count(), torch.torch.nn is torch.nn",
    "torch.pairwise_distance(x, x.flip(0)), torch.nn.modules.utils._quadruple(1)",
    "torch.get_float32_matmul_precision(), torch.are_deterministic_algorithms_enabled()",
    "repr(x[1].untyped_storage()), torch.Size([2, 3]) + (4,), (1,) + x.shape, x.shape[1:] * 2",
    "np.sin(x * 0), x + np.ones(3), x == np.ones(3), np.isnan(x)",
    "torch.testing.assert_close({'a': [x, 1.0]}, {'a': [x + 1e-7, 1.0]})",
    "torch.testing.assert_close(x, x + torch.eye(2, 3))",
    "torch.testing.assert_close(x, x + 0.1, rtol=0, atol=0.2)",
    "torch.testing.assert_close(x[0, 0], x[0, 1])",
    "torch.testing.assert_close(x.int(), x.int() + 1)",
    "torch.testing.assert_close(x, x.double())",
    "torch.testing.assert_close(x, x.double(), check_dtype=False)",
    "torch.testing.assert_close(x, x.T)",
    "torch.testing.assert_close(x, x.T.contiguous().T, check_stride=True)",
    "torch.testing.assert_close(x / 0, x / 0, equal_nan=True)",
    "torch.testing.assert_close([x], [x, x])",
    "torch.testing.assert_close(x, x, rtol=1)",
    "torch.testing.assert_close(x, 1.0)",
    "torch.testing.assert_close(x, -x, msg='signs')",
]


def answer(library, question):
    scope = {"torch": library, "np": np, "x": library.arange(6.0).view(2, 3)}
    try:
        return repr(eval(question, scope))
    except (AssertionError, TypeError, ValueError) as error:
        return f"{type(error).__name__}: {error}"


@pytest.mark.filterwarnings("ignore:__array:DeprecationWarning")
@pytest.mark.parametrize("question", QUESTIONS)
def test_the_answer_is_pytorchs(question):
    assert answer(tensorlite, question) == answer(torch, question)
