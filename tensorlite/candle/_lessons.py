"""Printing helpers for lessons, whose lines are easy to print the same way from Rust."""

import math
from collections.abc import Callable

from ._checks import core_of
from ._dtype import DType
from ._errors import Error, Panic
from ._shape import read_size
from ._tensor import Tensor


def show(label: str, t: Tensor, decimals: int) -> None:
    """Print the shape, the dtype and every value on one line.

    >>> show("m", Tensor.new([[1., 2.], [3., 4.]]), 1)
    m: shape [2, 2], F32, [1.0, 2.0, 3.0, 4.0]
    """
    core_of("show", t)
    spec = f".{read_size('show', decimals)}f"
    values = t.flatten_all().to_dtype(DType.F64).to_vec1()
    cells = ", ".join("NaN" if math.isnan(value) else format(value, spec) for value in values)
    print(f"{label}: shape {t.dims()}, {t.dtype()}, [{cells}]")


def outcome(label: str, fn: Callable[[], object]) -> None:
    """Call `fn`, and print `ok` or its error.

    >>> outcome("t of a vector", Tensor.new([1., 2.]).t)
    t of a vector: error: unexpected rank, expected: 2, got: 1 ([2])
    """
    try:
        fn()
    except Error as error:
        print(f"{label}: error: {error}")
    else:
        print(f"{label}: ok")


def caught(label: str, fn: Callable[[], object]) -> None:
    """Call `fn`, and print its panic or `no panic`. An ordinary error is no panic.

    >>> caught("sqrt of integers", Tensor.new([4, 9]).sqrt)
    sqrt of integers: panic: not yet implemented: no unary function for i64
    """
    verdict = "no panic"
    try:
        fn()
    except Error as error:
        if isinstance(error, Panic):
            verdict = f"panic: {error}"
    print(f"{label}: {verdict}")
