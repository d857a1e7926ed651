"""Ops that make a new Layout on the same Storage, and facts about a tensor's layout."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import (
    expand_broadcast,
    narrow_select,
    size_stride,
    split_chunk,
    transpose_permute,
    view_reshape,
)
from .expand_broadcast import *
from .narrow_select import *
from .size_stride import *
from .split_chunk import *
from .transpose_permute import *
from .view_reshape import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class ViewMethods:
    __slots__ = ()

    data_ptr = size_stride.data_ptr
    dim = ndimension = size_stride.dim
    element_size = size_stride.element_size
    get_device = size_stride.get_device
    is_complex = size_stride.is_complex
    is_contiguous = size_stride.is_contiguous
    is_floating_point = size_stride.is_floating_point
    is_same_size = size_stride.is_same_size
    is_signed = size_stride.is_signed
    numel = nelement = size_stride.numel
    size = size_stride.size
    storage_offset = size_stride.storage_offset
    stride = size_stride.stride
    __len__ = size_stride.length

    adjoint = transpose_permute.adjoint
    movedim = moveaxis = transpose_permute.movedim
    permute = transpose_permute.permute
    swapaxes = transpose_permute.swapaxes
    t = transpose_permute.t
    t_ = transpose_permute.t_
    transpose = swapdims = transpose_permute.transpose
    transpose_ = swapaxes_ = swapdims_ = transpose_permute.transpose_

    flatten = view_reshape.flatten
    ravel = view_reshape.ravel
    reshape = view_reshape.reshape
    reshape_as = view_reshape.reshape_as
    squeeze = view_reshape.squeeze
    squeeze_ = view_reshape.squeeze_
    unflatten = view_reshape.unflatten
    unsqueeze = view_reshape.unsqueeze
    unsqueeze_ = view_reshape.unsqueeze_
    view = view_reshape.view
    view_as = view_reshape.view_as

    as_strided = narrow_select.as_strided
    diagonal = narrow_select.diagonal
    narrow = narrow_select.narrow
    select = narrow_select.select
    unfold = narrow_select.unfold

    chunk = split_chunk.chunk
    dsplit = split_chunk.dsplit
    hsplit = split_chunk.hsplit
    split = split_chunk.split
    split_with_sizes = split_chunk.split_with_sizes
    tensor_split = split_chunk.tensor_split
    unbind = split_chunk.unbind
    vsplit = split_chunk.vsplit
    __iter__ = split_chunk.iterate

    broadcast_to = expand_broadcast.broadcast_to
    expand = expand_broadcast.expand
    expand_as = expand_broadcast.expand_as
