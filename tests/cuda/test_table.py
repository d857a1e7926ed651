"""Every row of the op table on `cuda`, against the same row on the CPU.

Each row runs on a few of its dtypes and layouts. With TENSORLITE_CUDA_TESTS=all, it runs on all.
"""

import ast
import math
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest

import tensorlite
from tensorlite._core.simulated_gpu import simulated
from tensorlite._kernels import selection
from tensorlite._kernels.blocks import BLOCK_SIZE
from tests.on_devices import RUNS_ALL, cases_of, facts, on_rows, run
from tests.table.rows import tensors_in

TOLERANCE = {"float16": 2e-3, "bfloat16": 1.6e-2, "float32": 1e-5, "float64": 1e-11}
REFUSALS = ("Expected all tensors to be on the same device", "indices should be either on cpu")

# Calls that, as in PyTorch, copy across devices, read only a shape or dtype, or keep tensors apart.
CROSSING = re.compile(
    r"(_as_?|copy_|\.to|set_|result_type|atleast_.d|broadcast_tensors|"
    r"is_same_size|__setitem__|y\.\w+\(\)\.sum)\("
)


def mostly_on_cupy(test):
    """Keep the default run short: only a run of everything repeats this on the simulated GPU."""
    return test if RUNS_ALL else pytest.mark.usefixtures("cupy")(test)


@pytest.fixture(autouse=True)
def _ties_in_stable_order(monkeypatch):
    """Only NumPy's `sort` and `topk` copy the order that PyTorch's CPU code gives ties."""
    monkeypatch.setattr(selection, "TIE_LIMIT", 0)


def assert_same(ours, reference, slack, device=None):
    if isinstance(ours, Exception):
        if repr(ours).replace("cuda:0", "cpu") != repr(reference):
            raise ours
    elif isinstance(reference, tensorlite.Tensor):
        assert device in (None, ours.device.type), f"a result is on {ours.device}"
        assert facts(ours) == facts(reference)
        tolerance = TOLERANCE.get(str(ours.dtype).removeprefix("torch."), 0) * slack
        got, want = (t.detach().cpu().double().numpy() for t in (ours, reference))
        same = (got == want).all() or np.allclose(got, want, tolerance, tolerance, equal_nan=True)
        assert same, f"{got}, not {want}"
    elif isinstance(reference, (tuple, list)):
        for our_item, item in zip(ours, reference, strict=True):
            assert_same(our_item, item, slack, device)
    else:
        assert repr(ours) == repr(reference)


def check(row, dtype, variant):
    ours = run(row, dtype, variant, ["cuda"] * 4, "cuda")
    try:
        assert_same(ours, run(row, dtype, variant, ["cpu"] * 4, "cpu"), 8 * row.slack, "cuda")
    except Exception as error:
        error.add_note(f"on {variant} {dtype} inputs")
        raise


def usual_dtype(row):
    """A dtype that the row accepts, or None."""
    for dtype in ("float32", "int64", "bool"):
        if dtype in row.dtypes:
            result = run(row, dtype, "contiguous", ["cpu"] * 4, "cpu")[0]
            if not isinstance(result, Exception):
                return dtype
    return None


@pytest.mark.sweep
@on_rows(lambda row: True)
def test_row_gives_what_the_cpu_gives(row):
    for dtype, variant in cases_of(row, few=simulated.is_on):
        check(row, dtype, variant)


def is_grown(row):
    is_sampled = RUNS_ALL or zlib.crc32(row.code.encode()) % 24 == 0
    return is_sampled and any(row.shapes) and not row.is_extra_form


def grown(row, size):
    """The row with its first dim, and every dim as long as that, of another size."""
    first = next(shape[0] for shape in row.shapes if shape)
    shapes = [tuple(size if old == first else old for old in shape) for shape in row.shapes]
    return replace(row, shapes=tuple(shapes), slack=100 * row.slack)


def largest_tensor(row, dtype):
    result, inputs, _ = run(row, dtype, "contiguous", ["cpu"] * 4, "cpu")
    return max(tensor.numel() for tensor in tensors_in([result, inputs]))


@mostly_on_cupy
@on_rows(is_grown)
def test_row_on_large_tensors(row):
    """Large enough for the kernels to work in blocks."""
    if dtype := usual_dtype(row):
        small, doubled = (largest_tensor(grown(row, size), dtype) or 1 for size in (8, 16))
        power = max(math.log2(doubled / small), 1)
        size = math.ceil(8 * (1.1 * BLOCK_SIZE / small) ** (1 / power))
        # Long float32 sums differ with the order of adding.
        dtype = "float64" if dtype == "float32" and "float64" in row.dtypes else dtype
        check(grown(row, size), dtype, "contiguous")


def calls_with_several_inputs(row):
    """Each comma-separated part of a row that uses several inputs, and their positions."""
    body = ast.parse(row.code, mode="eval").body
    for part in body.elts if isinstance(body, ast.Tuple) else [body]:
        names = {node.id for node in ast.walk(part) if isinstance(node, ast.Name)}
        used = [position for position, name in enumerate("xyzw") if name in names]
        if len(used) > 1:
            yield replace(row, code=ast.unparse(part)), used


def run_with_stray(row, dtype, stray):
    """Run with one input on the CPU. Constructors follow `x`."""
    devices = ["cpu" if position == stray else "cuda" for position in range(4)]
    return run(row, dtype, "contiguous", devices, devices[0])


def is_refusal(result):
    return isinstance(result, RuntimeError) and str(result).startswith(REFUSALS)


def assert_right_or_refused(ours, row, dtype):
    result, inputs, grads = ours
    if not is_refusal(result):
        assert_same(ours, run(row, dtype, "contiguous", ["cpu"] * 4, "cpu"), 8 * row.slack)
        for input, grad in zip(inputs, grads if isinstance(grads, list) else (), strict=False):
            assert grad is None or grad.device == input.device, "a gradient is on another device"


@pytest.mark.sweep
@mostly_on_cupy
@on_rows(lambda row: len(row.shapes) > 1)
def test_row_refuses_mixed_devices(row):
    for call, used in calls_with_several_inputs(row):
        dtype = usual_dtype(call)
        for stray in used if dtype else ():
            ours = run_with_stray(call, dtype, stray)
            assert_right_or_refused(ours, call, dtype)
            may_cross = CROSSING.search(call.code) or not all(call.shapes[i] for i in used)
            assert may_cross or is_refusal(ours[0]), f"input {stray} is let in from the CPU"


@pytest.mark.sweep
@mostly_on_cupy
@on_rows(lambda row: len(row.shapes) > 1)
def test_row_with_a_zero_dim_cpu_input_is_right_or_refused(row):
    for call, used in calls_with_several_inputs(row):
        for stray in used:
            one = tuple(() if i == stray else shape for i, shape in enumerate(call.shapes))
            for shapes in (one, ((),) * len(one)):
                if dtype := usual_dtype(small := replace(call, shapes=shapes)):
                    assert_right_or_refused(run_with_stray(small, dtype, stray), small, dtype)


@mostly_on_cupy
@on_rows(lambda row: row.shapes and "torch.tensor(" in row.code)
def test_row_with_indexes_on_the_cpu_is_right_or_refused(row):
    if dtype := usual_dtype(row):
        assert_right_or_refused(run(row, dtype, "contiguous", ["cuda"] * 4, "cpu"), row, dtype)
