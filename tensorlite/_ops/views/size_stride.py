"""Facts about a tensor's shape, layout and dtype."""

from __future__ import annotations

from typing import TYPE_CHECKING, overload

from ..._core import errors
from ..._core.ordering import MemoryFormat, contiguous_format
from ..._core.shape import Shape, Size, wrap_dim
from ..._dispatch import light_op

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["get_device", "is_complex", "is_floating_point", "is_same_size", "is_signed", "numel"]


def _entry(values: Shape, dim: int) -> int:
    if not values:
        raise errors.no_dims(dim)
    return values[wrap_dim(dim, len(values))]


@overload
def size(input: Tensor, dim: None = None) -> Size: ...
@overload
def size(input: Tensor, dim: int) -> int: ...
@light_op
def size(input: Tensor, dim: int | None = None) -> Size | int:
    """The shape, or the size of one dim.

    Args:
        input: the tensor.
        dim: which size to give, as an int. -1 is the last. It fails if there is no such dim.

    >>> torch.zeros(2, 3).size(), torch.zeros(2, 3).size(-1)
    (torch.Size([2, 3]), 3)
    """
    return input.shape if dim is None else _entry(input._shape, dim)


@overload
def stride(input: Tensor, dim: None = None) -> Shape: ...
@overload
def stride(input: Tensor, dim: int) -> int: ...
@light_op
def stride(input: Tensor, dim: int | None = None) -> Shape | int:
    """How many storage elements one step along each dim skips, or along one dim.

    >>> torch.zeros(2, 3, 4).stride()
    (12, 4, 1)
    """
    strides = input._layout.strides
    return strides if dim is None else _entry(strides, dim)


@light_op
def storage_offset(input: Tensor) -> int:
    """Where in the storage the first element is."""
    return input._layout.offset


@light_op
def is_contiguous(input: Tensor, memory_format: MemoryFormat = contiguous_format) -> bool:
    """Whether the elements lie in the storage in the order that they print, without gaps."""
    return memory_format.describes(input._layout)


@light_op
def data_ptr(input: Tensor) -> int:
    """The memory address of the first element, or 0 if there is none."""
    layout = input._layout
    return input._storage.address + layout.offset * input._dtype.itemsize if layout.numel else 0


@light_op
def dim(input: Tensor) -> int:
    """The number of dims."""
    return input.ndim


@light_op
def numel(input: Tensor) -> int:
    """The number of elements.

    Args:
        input: the tensor. The count is the product of its shape, so 1 for a 0-d tensor.

    >>> torch.zeros(2, 3).numel()
    6
    """
    return input.shape.numel()


@light_op
def length(input: Tensor) -> int:
    """The size of the first dim."""
    shape = input.shape
    if not shape:
        raise TypeError("len() of a 0-d tensor")
    return tuple.__getitem__(shape, 0)


@light_op
def element_size(input: Tensor) -> int:
    """The size of one element, in bytes.

    Args:
        input: the tensor. Only its dtype counts, not its shape.

    >>> torch.zeros(3).element_size(), torch.zeros(3).half().element_size()
    (4, 2)
    """
    return input._dtype.itemsize


@light_op
def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is a float."""
    return input._dtype.is_floating_point


@light_op
def is_complex(input: Tensor) -> bool:
    """False: no dtype is complex."""
    return input._dtype.is_complex


@light_op
def is_signed(input: Tensor) -> bool:
    """Whether the dtype has negative values."""
    return input._dtype.is_signed


@light_op
def is_same_size(input: Tensor, other: Tensor) -> bool:
    """Whether the shapes are equal."""
    return input.shape == other.shape


@light_op
def get_device(input: Tensor) -> int:
    """The index of the tensor's GPU, or -1 if it is on none."""
    return 0 if input.is_cuda else -1
