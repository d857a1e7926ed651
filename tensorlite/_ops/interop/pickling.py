"""`pickle` and `copy`. Both keep strides, and keep tensors that share a buffer sharing it."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING

import numpy as np

from ..._core.devices import CUDA, device_of, move, resolve_device
from ..._core.dtypes import DType
from ..._core.layout import Layout
from ..._core.shape import Shape
from ..._core.simulated_gpu import simulated
from ..._core.storage import Storage
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor


def rebuild(
    cls: type[Tensor],
    buffer: np.ndarray,
    dtype: DType,
    layout: tuple[Shape, Shape, int],
    requires_grad: bool,
    device: str | None = None,
) -> Tensor:
    """A tensor from the parts that its pickle holds."""
    if (place := resolve_device(device or device_of(buffer))) is CUDA and simulated.is_on:
        buffer = simulated.claim(buffer)  # with no copy, which other tensors would not share
    tensor = cls._blank()
    tensor._point_at(Storage(move(buffer, place)), Layout(*layout), dtype)
    tensor._storage.check_fits(tensor._layout, dtype)
    tensor.requires_grad = requires_grad
    return tensor


def _parts(tensor: Tensor) -> tuple[np.ndarray, DType, tuple[Shape, Shape, int], bool, str]:
    layout = tensor._layout
    place = (layout.shape, layout.strides, layout.offset)
    return tensor._storage.buffer, tensor._dtype, place, tensor.requires_grad, str(tensor._device)


def _user_attributes(tensor: Tensor) -> dict[str, object]:
    return {
        name: value
        for name, value in vars(tensor).items()
        if name not in ("_grad", "_leaf", "_names")
    }


@light_op
def reduce_for_pickle(input: Tensor) -> tuple[object, ...]:
    """How to pickle a tensor. Its history and `.grad` stay behind."""
    if input._names:
        unnamed = rebuild(type(input), *_parts(input))
        vars(unnamed).update(_user_attributes(input))
        return type(input).rename_, (unnamed, *input._names)
    return rebuild, (type(input), *_parts(input)), _user_attributes(input) or None


@light_op
def deepcopy(input: Tensor, memo: dict[int, object]) -> Tensor:
    """A copy of a leaf with its whole storage and its `.grad`."""
    if not input.is_leaf:
        raise RuntimeError(
            "Only Tensors created explicitly by the user (graph leaves) support the deepcopy "
            "protocol at the moment. Use clone(), or detach() first."
        )
    buffer = copy.deepcopy(input._storage.buffer, memo)
    result = memo[id(input)] = rebuild(type(input), buffer, *_parts(input)[1:])
    vars(result).update(copy.deepcopy(_user_attributes(input), memo))
    result._grad = copy.deepcopy(input._grad, memo)
    return result
