"""What the layers' functions share: reading arguments, and recording composite ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import errors
from ..._core.devices import move
from ..._core.dtypes import FROM_NUMPY
from ..._core.layout import Layout, row_major
from ..._core.ordering import channels_last, channels_last_3d
from ..._core.shape import Dims, Shape, as_ints
from ..._tensor import Tensor
from ...autograd import grad as gradients_of


def require_float(op: str, input: Tensor) -> None:
    """Refuse a tensor of integers or bools."""
    if not input._dtype.is_floating_point:
        raise errors.unsupported_dtype(op, input._dtype)


def require_same_dtype(input: Tensor, other: Tensor) -> None:
    """Refuse a second operand of another dtype."""
    if other._dtype is not input._dtype:
        raise RuntimeError(
            f"expected scalar type {input._dtype._label} but found {other._dtype._label}"
        )


def widened(input: Tensor) -> Tensor:
    """A narrow float as float32, so that an op of many steps rounds once. Others as they are."""
    return input.float() if input._dtype._codec else input


def per_dim(name: str, value: Dims, count: int) -> Shape:
    """A setting given once for all spatial dims, or for each, as `count` ints."""
    values = as_ints(value)
    if len(values) not in (1, count):
        raise RuntimeError(
            f"expected {name} to be a single integer value or a list of {count} values, but got "
            f"{name}={list(values)}"
        )
    return values if len(values) == count else values * count


def as_tuple(value: Dims, count: int) -> Shape:
    """A layer's setting as it is stored: one int repeated, or the ints given."""
    return as_ints(value) if isinstance(value, (tuple, list)) else as_ints(value) * count


def constant(array: np.ndarray, like: Tensor) -> Tensor:
    """A fresh host array as a tensor beside `like`. Floats take its dtype."""
    dtype = like._dtype if array.dtype.kind == "f" else FROM_NUMPY[array.dtype]
    return Tensor._from_values(move(array, like._device), dtype)


def shown_as(name: str, result: Tensor) -> Tensor:
    """Give the last step of a composite op the `grad_fn` name that the whole has in PyTorch."""
    if result._node is not None:
        result._node.name = name
    return result


def image_layout(shape: Shape, *sources: Tensor) -> Layout:
    """The layout of a batch of images: channels last if a source has its channels last."""
    layout = row_major(shape)
    if len(shape) in (4, 5) and any(_has_channels_last(source._layout) for source in sources):
        return (channels_last if len(shape) == 4 else channels_last_3d).layout_for(layout)
    return layout


def _has_channels_last(layout: Layout) -> bool:
    rank = len(layout.shape)
    if layout.is_row_major or rank not in (4, 5) or not layout.numel or not layout.strides[1]:
        return False
    covered = 0
    for dim in (1, *range(rank - 1, 1, -1), 0):
        if layout.strides[dim] < covered or (dim == 0 and covered == layout.strides[1]):
            return False
        covered = layout.strides[dim] * layout.shape[dim]
    return True


def laid_out(result: Tensor, layout: Layout) -> Tensor:
    """A fresh `result` in a dense `layout`, with the same history."""
    if result._layout.strides == layout.strides:
        return result
    copy = result._copy(layout)
    copy._node = result._node
    return copy


Tensors = Tensor | Sequence[Tensor]
ArrayMap = Callable[[np.ndarray], np.ndarray]


def linear_map(name: str, input: Tensor, forward: ArrayMap, transpose: ArrayMap) -> Tensor:
    """Apply a linear function of arrays. It and its transpose are each other's gradient."""
    result = Tensor._from_values(forward(input._numbers), input._dtype)
    if tracking(input):
        record(result, name, (input, lambda grad: linear_map(name, grad, transpose, forward)))
    return result


def gradients_by_formula(
    formula: Callable[..., Tensors], grad: Tensors, needed: Sequence[bool], *inputs: Tensor | None
) -> list[Tensor | None]:
    """Under `create_graph`: a fused op's gradients, found by running its plain `formula`."""
    # Views keep apart inputs that are the same tensor, or that depend on each other.
    views = [None if tensor is None else tensor.view_as(tensor) for tensor in inputs]
    wanted = [view for view, is_needed in zip(views, needed, strict=True) if is_needed]
    found = iter(
        gradients_of(formula(*views), [v for v in wanted if v is not None], grad, create_graph=True)
    )
    return [next(found) if is_needed else None for is_needed in needed]
