"""This family's Tensor methods."""

from . import facts, reordering, reshaping, slicing, splitting, stretching


class ViewMethods:
    __slots__ = ()

    data_ptr = facts.data_ptr
    dim = ndimension = facts.dim
    element_size = facts.element_size
    get_device = facts.get_device
    is_complex = facts.is_complex
    is_contiguous = facts.is_contiguous
    is_floating_point = facts.is_floating_point
    is_same_size = facts.is_same_size
    is_signed = facts.is_signed
    numel = nelement = facts.numel
    size = facts.size
    storage_offset = facts.storage_offset
    stride = facts.stride
    __len__ = facts.length

    adjoint = reordering.adjoint
    movedim = moveaxis = reordering.movedim
    permute = reordering.permute
    swapaxes = reordering.swapaxes
    t = reordering.t
    t_ = reordering.t_
    transpose = swapdims = reordering.transpose
    transpose_ = swapaxes_ = swapdims_ = reordering.transpose_

    flatten = reshaping.flatten
    ravel = reshaping.ravel
    reshape = reshaping.reshape
    reshape_as = reshaping.reshape_as
    squeeze = reshaping.squeeze
    squeeze_ = reshaping.squeeze_
    unflatten = reshaping.unflatten
    unsqueeze = reshaping.unsqueeze
    unsqueeze_ = reshaping.unsqueeze_
    view = reshaping.view
    view_as = reshaping.view_as

    as_strided = slicing.as_strided
    diagonal = slicing.diagonal
    narrow = slicing.narrow
    select = slicing.select
    unfold = slicing.unfold

    chunk = splitting.chunk
    dsplit = splitting.dsplit
    hsplit = splitting.hsplit
    split = splitting.split
    split_with_sizes = splitting.split_with_sizes
    tensor_split = splitting.tensor_split
    unbind = splitting.unbind
    vsplit = splitting.vsplit
    __iter__ = splitting.iterate

    broadcast_to = stretching.broadcast_to
    expand = stretching.expand
    expand_as = stretching.expand_as
