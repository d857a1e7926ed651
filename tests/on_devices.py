"""Running the table's rows on a device. TENSORLITE_CUDA_TESTS=all runs every case of each."""

import inspect
import os
import random
import re
import warnings

import pytest

import tensorlite
from tests.nn.layers import evaluate
from tests.table import TABLE
from tests.table.rows import WIDE, tensors_in, weighted_total

RUNS_ALL = os.environ.get("TENSORLITE_CUDA_TESTS") == "all"
# Rows whose results name a device, or that are on the CPU whatever the default device is.
ABOUT_DEVICES = re.compile(
    r"numpy|frombuffer|asarray|cpu|is_cuda|get_device|repr\(|Tensor\b|x == np\.|torch\.add\(1,"
)


class Library:
    """tensorlite with constructors that default to `device`. Other ops must find it themselves."""

    def __init__(self, device):
        self.default = device

    def __getattr__(self, name):
        found = getattr(tensorlite, name)
        if isinstance(found, type) or "._constructors." not in getattr(
            inspect.unwrap(found), "__module__", ""
        ):
            return found

        def construct(*args, **kwargs):
            tensorlite.set_default_device(self.default)
            try:
                return found(*args, **kwargs)
            finally:
                tensorlite.set_default_device(None)

        return construct


def attempt(function):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        try:
            return function()
        except Exception as error:
            return error


def run(row, dtype, variant, devices, default):
    """The row's result, its inputs afterwards, and their gradients or the error from those."""
    tracked = dtype in WIDE and variant != "non_finite" and "out=" not in row.code
    leaves = [
        tensorlite.tensor(array).to(device, getattr(tensorlite, dtype)).requires_grad_(tracked)
        for array, device in zip(row.data(dtype, variant), devices, strict=False)
    ]
    inputs = row.lay_out([leaf.clone() for leaf in leaves], variant)
    tensorlite.manual_seed(0)
    result = attempt(lambda: row.run(Library(default), inputs))
    total = weighted_total(tensorlite, result)
    failure = None if total is None else attempt(total.backward)
    return result, inputs, failure or [leaf.grad for leaf in leaves]


def facts(tensor):
    strides = tensor.layout is tensorlite.strided and tensor.numel() and tensor.stride()
    return tensor.dtype, tensor.shape, strides, type(tensor.grad_fn).__name__


def layer_outline(build, inputs, device):
    """The facts of a layer's results, gradients and buffers, and whether each is on `device`."""
    with tensorlite.device(device):
        layer, arguments = evaluate(tensorlite, build), evaluate(tensorlite, f"[{inputs}]")
    result = layer(*arguments)
    if (total := weighted_total(tensorlite, result)) is not None:
        total.backward()
    grads = [parameter.grad for parameter in layer.parameters()]
    tensors = tensors_in([result, grads, list(layer.buffers())])
    # A packed sequence keeps its batch sizes on the CPU.
    packed = (
        [getattr(part, "batch_sizes", None) for part in result] if type(result) is tuple else []
    )
    return [(*facts(t), t.device.type == device or any(t is p for p in packed)) for t in tensors]


def on_rows(keep):
    """Make a test of one row into a test of each family: thousands of tests would cost more."""

    def decorate(test_row):
        @pytest.mark.parametrize("family", [name for name, rows in TABLE.items() if rows])
        def test(family):
            for row in TABLE[family]:
                try:
                    if keep(row) and not ABOUT_DEVICES.search(row.code):
                        test_row(row)
                except Exception as error:
                    error.add_note(f"in the row {row}")
                    raise

        return test

    return decorate


def cases_of(row, few=False):
    """All of the row's dtypes and layouts, or a sample."""
    cases = list(row.cases())
    if not RUNS_ALL:
        usual = [case for case in cases if case == ("float32", "contiguous")]
        others = random.Random(str(row)).sample(cases, min(len(cases), 1))
        cases = others if row.is_extra_form else usual + others
        if few:
            cases = [] if row.is_extra_form else cases[:1]
    return cases
