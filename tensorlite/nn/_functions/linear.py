"""Matrix layers: a product with a weight matrix, and a look-up of its rows."""

from __future__ import annotations

import math
from operator import index

import numpy as np

from ..._autograd.graph import record, tracking
from ..._autograd.modes import no_grad
from ..._core import dtypes
from ..._core.devices import array_module
from ..._dispatch import light_op
from ..._tensor import Tensor
from .common import shown_as

__all__ = ["bilinear", "embedding", "linear", "one_hot"]


@light_op
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.T + bias`, for any number of leading dims.

    >>> torch.nn.functional.linear(torch.tensor([1.0, 2.0]), torch.tensor([[10.0, 1.0]]))
    tensor([12.])
    """
    shape, rank = input._shape, len(weight._shape)
    if not (shape and rank):
        raise RuntimeError(
            f"both arguments to linear need to be at least 1D, but they are {len(shape)}D and "
            f"{rank}D"
        )
    if bias is None:
        return input.matmul(weight.t())
    if len(shape) == 2:
        return Tensor.addmm(bias, input, weight.t())
    if rank == 2 and len(bias._shape) == 1 and input.is_contiguous():
        rows = input.view(math.prod(shape[:-1]), shape[-1])
        return Tensor.addmm(bias, rows, weight.t()).view(*shape[:-1], weight._shape[0])
    return input.matmul(weight.t()).add_(bias)


@light_op
def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input1 @ weight[k] @ input2 + bias[k]` for each k. The weight is (out, in1, in2)."""
    if len(input1._shape) != len(input2._shape):
        raise RuntimeError(
            f"bilinear(): input dimensions do not match: got {input1.ndim} and {input2.ndim}"
        )
    if len(weight._shape) != 3:
        raise RuntimeError(f"bilinear(): expected a 3D weight, but got {weight.ndim}D")
    batch, (outputs, left, right) = input1._shape[:-1], weight._shape
    for dim, (size, other) in enumerate(zip(batch, input2._shape[:-1], strict=True)):
        if size != other:
            raise RuntimeError(
                f"bilinear(): input batch dimensions do not match at dim {dim}: got {size} and "
                f"{other}"
            )
    operands = [("input1", input1, left), ("input2", input2, right), ("bias", bias, outputs)]
    for name, tensor, size in operands:
        if tensor is not None and tensor.size(-1) != size:
            raise RuntimeError(
                f"bilinear(): {name} size does not match weight size: got {tensor.size(-1)} but "
                f"expected {size}"
            )
    halfway = linear(input2, weight.flatten(0, 1)).unflatten(-1, (outputs, left))
    result = shown_as("ViewBackward0", halfway.matmul(input1.unsqueeze(-1)).squeeze(-1))
    return result if bias is None else result + bias


@light_op
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The rows of `weight` that `input` numbers. Row `padding_idx` gets no gradient.

    With `max_norm`, those rows are first shrunk, in place, to at most that norm.
    """
    ids, table = input._array, weight._array
    if table.ndim != 2:
        raise RuntimeError("'weight' must be 2-D")
    if input._dtype not in (dtypes.int64, dtypes.int32):
        raise RuntimeError(
            "Expected tensor for argument #1 'indices' to have one of the following scalar types: "
            f"Long, Int; but got torch.{input._dtype._label}Tensor instead (while checking "
            "arguments for embedding)"
        )
    if sparse:
        raise NotImplementedError("tensorlite lacks sparse gradients: use sparse=False")
    count, width = table.shape
    padding = padding_row(padding_idx, count)
    if ids.size and (ids.min() < 0 or ids.max() >= count):
        raise IndexError("index out of range in self")
    if max_norm is not None:
        _shrink_rows(weight, input, max_norm, norm_type)
    rows = table.take(ids.ravel().astype(np.intp, copy=False), axis=0)
    result = Tensor._new(rows.reshape(*ids.shape, width), weight._dtype)

    def rule(grad: Tensor, input: Tensor) -> Tensor:
        flat = input.flatten()
        grad = grad.reshape(len(flat), width)
        if padding is not None:
            grad = grad.masked_fill((flat == padding).unsqueeze(1), 0)
        if scale_grad_by_freq:
            grad = grad / flat.bincount()[flat].unsqueeze(1)
        return grad.new_zeros(count, width).index_add(0, flat, grad)

    if tracking(weight):
        record(result, "EmbeddingBackward0", (weight, rule, input))
    return result


def padding_row(padding_idx: int | None, count: int) -> int | None:
    """`padding_idx` counted from the front of `count` rows."""
    if padding_idx is None:
        return None
    if not -count <= index(padding_idx) < count:
        raise AssertionError("Padding_idx must be within num_embeddings")
    return index(padding_idx) % count


def _shrink_rows(weight: Tensor, input: Tensor, max_norm: float, norm_type: float) -> None:
    ids = input.flatten()
    with no_grad():
        rows = weight[ids]
        norms = rows.norm(norm_type, dim=1, keepdim=True)
        weight[ids] = rows.where(norms <= max_norm, rows * (max_norm / (norms + 1e-7)))


@light_op
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """For each class number, a row of zeros with a 1 in that place.

    >>> torch.nn.functional.one_hot(torch.tensor([2, 0]))
    tensor([[0, 0, 1],
            [1, 0, 0]])
    """
    classes, count = tensor._array, index(num_classes)
    if tensor._dtype is not dtypes.int64:
        raise RuntimeError("one_hot is only applicable to index tensor of type LongTensor.")
    if not classes.size and count <= 0:
        raise RuntimeError("Can not infer total number of classes from empty tensor.")
    if classes.size and classes.min() < 0:
        raise RuntimeError("Class values must be non-negative.")
    if count == -1:
        count = int(classes.max()) + 1
    elif classes.size and classes.max() >= count:
        raise RuntimeError("Class values must be smaller than num_classes.")
    result = tensor.new_zeros((*classes.shape, count))
    rows = array_module(tensor._device).arange(classes.size)
    result._array.reshape(classes.size, count)[rows, classes.ravel().astype(np.intp)] = 1
    return result
