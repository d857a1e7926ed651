"""Reading the arguments that give a new tensor's layout and values."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..._core.base import TensorBase
from ..._core.casting import Number, as_number
from ..._core.layout import Layout
from ..._core.ordering import MemoryFormat, dense_like, preserve_format
from ..._core.shape import Dims, Shape, as_ints

if TYPE_CHECKING:
    from ..arguments import Operand


def read_number(op: str, name: str, value: Operand) -> Number:
    """A number given as itself, as a NumPy scalar or as a 0-d tensor that needs no gradient."""
    if type(value) is float:
        return value
    if not isinstance(value, TensorBase):
        return as_number(value)
    if value._shape or value.requires_grad:
        raise TypeError(f"{op}(): argument '{name}' must be Number, not Tensor")
    return value.item()


def read_size(op: str, size: Dims | None, name: str = "size") -> Shape:
    """Sizes that must come as a tuple or list, because other arguments stand beside them."""
    if not isinstance(size, (tuple, list)):
        raise TypeError(
            f"{op}(): argument '{name}' must be tuple of ints, not {type(size).__name__}"
        )
    return as_ints(size)


def strided_layout(op: str, size: Dims, stride: Dims) -> Layout:
    """The layout with these sizes and strides."""
    shape, strides = read_size(op, size), read_size(op, stride, "stride")
    if len(shape) != len(strides):
        raise RuntimeError(
            f"dimensionality of sizes ({len(shape)}) must match dimensionality of strides "
            f"({len(strides)})"
        )
    return Layout(shape, strides)


def layout_in_format(model: Layout, memory_format: MemoryFormat | None) -> Layout:
    """The layout of a new tensor of `model`'s shape, given a `memory_format=` argument."""
    if memory_format is preserve_format or memory_format is None:
        return dense_like(model)
    if not isinstance(memory_format, MemoryFormat):
        raise TypeError(
            "argument 'memory_format' must be torch.memory_format, "
            f"not {type(memory_format).__name__}"
        )
    return memory_format.layout_for(model)
