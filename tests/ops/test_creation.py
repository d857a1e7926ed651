"""Constructors: what they share, what they copy, and what they refuse."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import tensorlite as torch
from tests.errors import is_deliberate


def nested(depth):
    data = [1]
    for _ in range(depth - 1):
        data = [data]
    return data


def containing_itself(*before):
    data = [*before]
    data.append(data)
    return data


@pytest.mark.parametrize(
    ("data", "dtype", "values"),
    [
        ([True, 2], torch.int64, [1, 2]),
        ([(1, 2.5), range(2)], torch.float32, [[1, 2.5], [0, 1]]),
        ([np.float64(0.1), 1], torch.float64, [0.1, 1]),
        ([np.uint8(200), np.int8(-1)], torch.int16, [200, -1]),
        (
            [np.arange(2, dtype=">i4"), np.arange(2, dtype="<i4")[::-1]],
            torch.int32,
            [[0, 1], [1, 0]],
        ),
        ([torch.tensor(1), torch.tensor([2.5])], torch.float32, [1, 2.5]),
        ([2**63 - 1, -(2**63)], torch.int64, [2**63 - 1, -(2**63)]),
        ([[], []], torch.float32, [[], []]),
    ],
)
def test_the_data_decides_the_dtype(data, dtype, values):
    result = torch.tensor(data)
    assert (result.dtype, result.tolist()) == (dtype, values)


def test_anything_with_a_length_and_items_is_a_sequence():
    class Squares:
        def __len__(self):
            return 3

        def __getitem__(self, i):
            return i * i

    assert torch.tensor([Squares()] * 2).tolist() == [[0, 1, 4]] * 2


def test_a_large_integer_beside_a_float_stays_exact():
    assert torch.tensor([2**62 + 1, 1.5], dtype=torch.int64).tolist() == [2**62 + 1, 1]


def test_constructors_follow_the_default_dtype():
    torch.set_default_dtype(torch.float64)
    made = torch.tensor(0.1), torch.zeros(1), torch.arange(1.0), torch.Tensor([1]), torch.rand(1)
    assert {tensor.dtype for tensor in made} == {torch.float64}


def test_tensor_copies_and_as_tensor_shares():
    array = np.zeros(2)
    copied, shared = torch.tensor(array), torch.as_tensor(array)
    array[0] = 1
    assert (copied.tolist(), shared.tolist()) == ([0, 0], [1, 0])


def test_a_read_only_source_is_never_written():
    array = np.broadcast_to(np.zeros(1), (2,))
    assert torch.tensor(array).add_(1).tolist() == [1, 1]
    with pytest.raises(RuntimeError, match="read-only"):
        torch.frombuffer(b"ab", dtype=torch.uint8).zero_()


def test_frombuffer_writes_through():
    buffer = bytearray(3)
    torch.frombuffer(buffer, dtype=torch.uint8, offset=1, count=1).fill_(7)
    assert buffer == bytearray([0, 7, 0])


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: torch.tensor([[1, 2], [3]]), ValueError, r"length 2 at dim 1 \(got 1\)"),
        (lambda: torch.tensor([[], [1]]), ValueError, "length 0 at dim 1"),
        (lambda: torch.tensor([1j]), TypeError, "complex"),
        (lambda: torch.tensor([np.complex64(1)], dtype=torch.float32), TypeError, "real number"),
        (lambda: torch.tensor(np.ones(1, complex)), TypeError, "numpy.complex128"),
        (lambda: torch.tensor([256], dtype=torch.uint8), RuntimeError, "uint8 without overflow"),
        (lambda: torch.tensor([2.0**63], dtype=torch.int64), RuntimeError, "without overflow"),
        (lambda: torch.tensor(containing_itself()), ValueError, "too many dimensions"),
        (lambda: torch.tensor(containing_itself(1)), TypeError, "'list' object"),
        (lambda: torch.tensor(containing_itself([1, 2])), TypeError, "'list' object"),
        (lambda: torch.tensor(nested(65)), ValueError, "at most 64"),
        (lambda: torch.tensor(nested(5000)), ValueError, "at most 64"),
        (lambda: torch.tensor(range(2**70)), RuntimeError, "overflowed"),
        (lambda: torch.zeros(*[1] * 65), RuntimeError, "at most 64 dims"),
        (lambda: torch.zeros(2, -1), RuntimeError, "negative dimension -1"),
        (lambda: torch.ones(2**32, 2**32), RuntimeError, "overflowed"),
        (lambda: torch.zeros(2**62), RuntimeError, f"{2**64} bytes"),
        (lambda: torch.empty_strided((2,), (2**63,)), RuntimeError, "64 bits"),
        (lambda: torch.arange(0, 1, 0), RuntimeError, "step must be nonzero"),
        (lambda: torch.arange(float("inf")), RuntimeError, "unsupported range"),
        (lambda: torch.arange(0, 1, 1e-300), RuntimeError, "possible overflow"),
        (lambda: torch.ones(1, requires_grad=True, dtype=int), RuntimeError, "floating point"),
    ],
)
def test_refusals(call, error, text):
    with pytest.raises(error, match=text) as caught:
        call()
    assert is_deliberate(caught.value)


def test_64_dims_are_allowed():
    assert torch.tensor(nested(64)).ndim == 64


TOO_LARGE = """
import resource, tensorlite as torch
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29,) * 2)
n = 10**10
for code in [
    "zeros(n)", "ones(n)", "rand(n)", "randn(n + 1)", "eye(10**5)", "linspace(0, 1, n)",
    "Tensor(n)", "arange(n // 2)", "randperm(n // 2)", "tensor(range(n // 2))",
    "tensor([[0] * 50000] * 10**5)",
]:
    try:
        eval("torch." + code)
    except RuntimeError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_what_cannot_fit_is_refused_with_its_size():
    run = subprocess.run(
        [sys.executable, "-c", TOO_LARGE], capture_output=True, text=True, timeout=60
    )
    sizes = [int(line.split()[-2]) for line in run.stdout.splitlines()]
    assert sizes == pytest.approx([4e10] * 11), run.stderr


@pytest.mark.parametrize("count", [7, 100, 70001])
def test_ranges_are_within_a_rounding_of_the_exact_numbers(count):
    exact = np.arange(count) * 0.25 - 3
    assert torch.arange(-3, exact[-1] + 0.1, 0.25).tolist() == exact.tolist()
    assert torch.arange(5, 5 - 3 * count, -3).tolist() == list(range(5, 5 - 3 * count, -3))
    spaced = torch.linspace(-1.3, 2.1, count, dtype=torch.float64).tolist()
    assert (spaced[0], spaced[-1]) == (-1.3, 2.1)
    np.testing.assert_allclose(spaced, np.linspace(-1.3, 2.1, count), rtol=0, atol=1e-15)


def test_a_float64_range_rounds_once():
    exact = [float(Fraction(-0.3) + i * Fraction(0.1)) for i in range(7)]
    assert torch.arange(-0.3, 0.35, 0.1, dtype=torch.float64).tolist() == exact


@pytest.mark.parametrize("offset", [-5, -1, 0, 2, 2**62])
def test_triangle_indexes(offset):
    cells = [[row, column] for row in range(3) for column in range(4)]
    below = [cell for cell in cells if cell[1] - cell[0] <= offset]
    above = [cell for cell in cells if cell[1] - cell[0] >= offset]
    assert torch.tril_indices(3, 4, offset).T.tolist() == below
    assert torch.triu_indices(3, 4, offset).T.tolist() == above


def test_vander_has_a_gradient():
    x = torch.tensor([0.0, 3.0], requires_grad=True)
    torch.vander(x, 3).sum().backward()
    assert x.grad.tolist() == [1, 7]  # the slope of x**2 + x + 1


def test_a_subclass_is_constructed_like_tensor():
    class Image(torch.Tensor):
        pass

    source = torch.ones(2, requires_grad=True)
    made = Image([1, 2]), Image(2), Image(source), Image._make_subclass(Image, source, True)
    assert [(type(tensor), tensor.shape) for tensor in made] == [(Image, (2,))] * 4
    made[2].sum().backward()
    assert source.grad.tolist() == [1, 1]
    assert made[3].is_leaf
    assert made[3].data_ptr() == source.data_ptr()


def test_typed_classes_work_in_annotations_and_isinstance():
    assert isinstance(torch.ones(1), (torch.LongTensor, torch.FloatTensor))
    assert not isinstance([1.0], torch.FloatTensor)
    assert torch.LongTensor in (torch.LongTensor | None).__args__


@pytest.mark.parametrize("code", ["u2", "i2"])
def test_an_array_of_the_other_byte_order_is_refused_even_with_a_dtype(code):
    swapped = np.ones(2, np.dtype(code).newbyteorder())
    with pytest.raises(ValueError, match="byte order"):
        torch.tensor(swapped, dtype=torch.int64)
