"""What the matrix products share: their argument checks, the product itself, and its gradient."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import tracking
from ..._autograd.modes import mode
from ..._core import dtypes, errors
from ..._core.dtypes import DType
from ..._core.layout import Layout
from ..._core.shape import Shape
from ..._kernels.matmul import matrix_product
from ..._kernels.quiet import quiet

if TYPE_CHECKING:
    from ..._autograd.graph import Edge
    from ..._tensor import Tensor

_C_TYPES = {
    dtypes.bool_: "bool", dtypes.uint8: "unsigned char", dtypes.uint32: "unsigned int",
    dtypes.int8: "signed char", dtypes.int16: "short int", dtypes.int32: "int",
    dtypes.int64: "long int", dtypes.float32: "float", dtypes.float64: "double",
    dtypes.uint16: "short unsigned int", dtypes.uint64: "long unsigned int",
}  # fmt: skip


def c_type(dtype: DType) -> str:
    """What PyTorch's products call `dtype` in their error messages."""
    return _C_TYPES.get(dtype, f"c10::{dtype._label}")


def refuse_bool(op: str, dtype: DType) -> None:
    """Products add numbers up, which bools cannot hold."""
    if dtype is dtypes.bool_:
        raise errors.unsupported_dtype(op, dtype)


def check_same_dtype(left: DType, right: DType) -> None:
    """Products do not promote."""
    if left is not right:
        raise RuntimeError(f"expected scalar type {left._label} but found {right._label}")


def cannot_multiply(left: Shape, right: Shape) -> RuntimeError:
    """The error for two matrices whose inner sizes differ. A batch counts as one tall matrix."""
    return RuntimeError(
        f"mat1 and mat2 shapes cannot be multiplied ({math.prod(left[:-1])}x{left[-1]} and "
        f"{right[0]}x{right[1]})"
    )


def check_matrices(left: Shape, right: Shape, left_type: DType, right_type: DType) -> None:
    """Refuse to multiply a matrix, or a batch that acts as a tall one, by a matrix."""
    if left[-1] != right[0]:
        raise cannot_multiply(left, right)
    if left_type is not right_type:
        raise RuntimeError(
            "expected m1 and m2 to have the same dtype, but got: "
            f"{c_type(left_type)} != {c_type(right_type)}"
        )
    refuse_bool("addmm_impl_cpu_", left_type)


def check_matrix_and_vector(matrix: Shape, vector: Shape, added: Shape, *types: DType) -> None:
    """Refuse `added + matrix @ vector`, for operands of these shapes and dtypes."""
    if len(matrix) != 2 or len(vector) != 1 or len(added) > 1:
        raise RuntimeError(
            f"vector + matrix @ vector expected, got {len(added)}, {len(matrix)}, {len(vector)}"
        )
    if matrix[1] != vector[0] or math.prod(added) not in (1, matrix[0]):
        raise RuntimeError(
            f"size mismatch, got input ({math.prod(added)}), mat ({matrix[0]}x{matrix[1]}), "
            f"vec ({vector[0]})"
        )
    if len(set(types)) > 1:
        raise RuntimeError(
            "addmv input tensors must have the same dtype, but got {}, {}, and {}".format(
                *[dtype._label for dtype in types]
            )
        )
    refuse_bool("addmv_impl_cpu", types[0])


def check_batches(left: Shape, right: Shape, left_type: DType, right_type: DType) -> None:
    """Refuse to multiply two batches of matrices pair by pair."""
    if len(left) != 3 or len(right) != 3:
        raise RuntimeError(f"batch{1 if len(left) != 3 else 2} must be a 3D tensor")
    if (left[0], left[2]) != right[:2]:
        raise RuntimeError(
            "Expected size for first two dimensions of batch2 tensor to be: "
            f"{[left[0], left[2]]} but got: {list(right[:2])}."
        )
    check_same_dtype(left_type, right_type)
    refuse_bool("bmm", left_type)


def product(left: Tensor, right: Tensor) -> Tensor:
    """`left @ right` for matrices or batches of them, unchecked and with no history."""
    return quiet().run(_product, left, right)


def _product(left: Tensor, right: Tensor) -> Tensor:
    return _finished(matrix_product(left._numbers, right._numbers), left)


def _finished(values: np.ndarray, like: Tensor) -> Tensor:
    dtype = like._dtype
    return like._new(values, dtype) if dtype._codec is None else like._from_values(values, dtype)


def product_edges(left: Tensor, right: Tensor) -> tuple[Edge, Edge]:
    """The gradients of `product(left, right)`."""
    left_rule, right_rule = left_grad, right_grad
    left_rank, right_rank = left._array.ndim, right._array.ndim
    if left_rank == 2 == right_rank:
        # The gradient of `weight.T` is made transposed too, so `weight`'s needs no reordering.
        if left._row_major is None and _is_column_major(left._layout):
            left_rule = _left_grad_by_columns
        if right._row_major is None and _is_column_major(right._layout):
            right_rule = _right_grad_by_columns
    elif right_rank == 2:
        right_rule = _shared_right_grad
    elif left_rank == 2:
        left_rule = _shared_left_grad
    return (left, left_rule, right), (right, right_rule, left)


def _is_column_major(layout: Layout) -> bool:
    return layout.strides == (1, layout.shape[0])


def left_grad(grad: Tensor, right: Tensor) -> Tensor:
    """`grad @ right.mT`."""
    if mode.recording and tracking(grad, right):
        return grad @ right.mT
    return _finished(matrix_product(grad._numbers, right._numbers.swapaxes(-1, -2)), grad)


def right_grad(grad: Tensor, left: Tensor) -> Tensor:
    """`left.mT @ grad`."""
    if mode.recording and tracking(grad, left):
        return left.mT @ grad
    return _finished(matrix_product(left._numbers.swapaxes(-1, -2), grad._numbers), grad)


def _left_grad_by_columns(grad: Tensor, right: Tensor) -> Tensor:
    return left_grad(right, grad).t()


def _right_grad_by_columns(grad: Tensor, left: Tensor) -> Tensor:
    return right_grad(left, grad).t()


def _shared_right_grad(grad: Tensor, left: Tensor) -> Tensor:
    """One matrix served a whole batch: the product sums over the batch as it goes."""
    return right_grad(grad.flatten(0, -2), left.flatten(0, -2))


def _shared_left_grad(grad: Tensor, right: Tensor) -> Tensor:
    return _shared_right_grad(right.mT, grad.mT)
