"""Every row of the op table on `meta`: the CPU's shapes, dtypes and strides, or a refusal."""

import re

import pytest

import tensorlite
from tests.nn.layers import LAYERS
from tests.on_devices import cases_of, facts, layer_outline, on_rows, run
from tests.table.rows import tensors_in

REFUSAL = re.compile(r"has no rule for meta|cannot be called on meta|Cannot copy out of meta")
# The rows that may be refused. All others must work.
NEEDS_VALUES = re.compile(
    "|".join(
        [
            # The result is a value, or its shape depends on values.
            r"item|tolist|equal|allclose|is_nonzero|\b(bool|int|float|complex)\(x| in x|\]\[x\]",
            r"apply_|nonzero|argwhere|where\(x > 0\)|masked_s|unique|bincount|hist|repeat_inter",
            r"one_hot\(x\)",
            r"\[x.* > 0|(\[|, )torch.tensor\(\[+(True|False|1, 0, 1)",
            # A 0-d tensor or a list of tensors is read as numbers.
            r"torch.tensor\([-\d.]+\)|\], torch.tensor|tensor_split|(index|masked)_fill.*y\)",
            # The work is done in main memory.
            r"linalg|det\(|inverse|svd|qr|cholesky|nuc|matrix_exp",
            r"multinomial|scale_grad_by_freq|label_smoothing",
        ]
    )
)
# What only the values can show.
BAD_VALUES = re.compile(
    r"out of (DATA )?(bounds|range)|ZeroDivision|elements of|weights|values must|Class values"
    r"|invalid|offsets|should be positive|element < 0|finite"
)


def _text(value):
    return repr(value).replace("meta", "cpu")


def without_onednn(outlined):
    """As in PyTorch, an LSTM's node bears oneDNN's name on the CPU, but not on `meta`."""
    if isinstance(outlined, (tuple, list)):
        return type(outlined)(map(without_onednn, outlined))
    return outlined.replace("MkldnnRnnLayer", "Stack") if isinstance(outlined, str) else outlined


def outline(value):
    if isinstance(value, tensorlite.Tensor):
        return facts(value)
    return list(map(outline, value)) if isinstance(value, (tuple, list)) else _text(value)


@pytest.mark.sweep
@on_rows(lambda row: "format(" not in row.code)  # as in PyTorch, a meta tensor takes no format
def test_row_gives_the_shapes_that_the_cpu_gives(row):
    for dtype, variant in cases_of(row, few=True):
        reference = run(row, dtype, variant, ["cpu"] * 4, "cpu")
        ours = run(row, dtype, variant, ["meta"] * 4, "meta")
        if any(isinstance(part, Exception) and REFUSAL.search(str(part)) for part in ours):
            assert variant == "zero_dim" or NEEDS_VALUES.search(row.code), ours
        elif not (isinstance(reference[0], Exception) and BAD_VALUES.search(str(reference[0]))):
            assert outline(ours) == without_onednn(outline(reference)), (
                f"on {variant} {dtype} inputs"
            )
            assert all(tensor.is_meta for tensor in tensors_in(ours))


def test_every_layer_runs_forward_and_backward():
    # These read a tensor as a number: a probability, a count of batches, a total weight.
    reading = re.compile(r"Dropout\(torch.tensor|BatchNorm.*momentum=None|\), label_smoothing")
    for build, inputs in LAYERS:
        if not reading.search(build):
            reference = without_onednn(layer_outline(build, inputs, "cpu"))
            assert layer_outline(build, inputs, "meta") == reference, build
