"""What the `linalg` ops share: their checks, and the way to LAPACK and back.

LAPACK runs on the host, whatever the device. Its matrices are column-major, so ours are too.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._core.devices import CPU, move
from ..._core.layout import Layout, row_major
from ..._core.naming import PrintsAsTorch, offer_class
from ..._core.shape import Shape
from ..arguments import check_floating

if TYPE_CHECKING:
    from ..._tensor import Tensor


class LinAlgError(RuntimeError, metaclass=PrintsAsTorch):
    """A matrix is singular or not positive-definite, or its decomposition did not converge."""

    _torch_name = "torch._C._LinAlgError"


LinAlgError.__name__ = "_LinAlgError"  # what a lesson that prints the error's class shows
offer_class(LinAlgError, "tensorlite.linalg.LinAlgError")


def failure(op: str, codes: np.ndarray, reason: str) -> LinAlgError:
    """The error for the first matrix whose code is not 0. `reason` may have a `{}` for the code."""
    first = int(np.flatnonzero(codes)[0])
    which = f"(Batch element {first}): " if codes.ndim else ""
    return LinAlgError(f"{op}: {which}{reason.format(codes.flat[first])}")


def check_rank(op: str, input: Tensor, name: str = "A", *, square: bool = False) -> None:
    """Refuse what is not a matrix or a batch of them."""
    shape = input._shape
    if len(shape) < 2:
        raise RuntimeError(f"{op}: The input tensor {name} must have at least 2 dimensions.")
    if square and shape[-2] != shape[-1]:
        raise RuntimeError(
            f"{op}: {name} must be batches of square matrices, but they are {shape[-2]} by "
            f"{shape[-1]} matrices"
        )


def matrices_of(op: str, input: Tensor, *, square: bool = False) -> np.ndarray:
    """`input`'s values on the host, if they are matrices that LAPACK can take."""
    check_rank(op, input, square=square)
    check_floating(op, input)
    return move(input._numbers, CPU)


def matrices_like(values: np.ndarray, like: Tensor, *, by_columns: bool = False) -> Tensor:
    """Fresh `values` as a tensor of `like`'s dtype and device."""
    values = np.asarray(values)
    layout = _column_major(values.shape) if by_columns and values.size else None
    return like._from_values(move(values, like._device), like._dtype, layout)


def _column_major(shape: Shape) -> Layout:
    return row_major((*shape[:-2], shape[-1], shape[-2])).transpose(-2, -1)


def identity_like(matrices: Tensor) -> Tensor:
    """One identity matrix, as wide as `matrices`."""
    return matrices_like(np.eye(matrices._shape[-1]), matrices)
