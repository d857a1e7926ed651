"""This family's Tensor methods."""

from . import access, advanced, elements, masks, parts, reducing, slices


class IndexingMethods:
    __slots__ = ()

    __getitem__ = access.getitem
    __setitem__ = access.setitem
    __delitem__ = access.delitem
    __contains__ = access.contains

    index_put = advanced.index_put
    index_put_ = advanced.index_put_
    put = advanced.put
    put_ = advanced.put_
    take = advanced.take

    gather = elements.gather
    scatter = elements.scatter
    scatter_ = elements.scatter_
    scatter_add = elements.scatter_add
    scatter_add_ = elements.scatter_add_
    take_along_dim = elements.take_along_dim

    argwhere = masks.argwhere
    masked_fill = masks.masked_fill
    masked_fill_ = masks.masked_fill_
    masked_scatter = masks.masked_scatter
    masked_scatter_ = masks.masked_scatter_
    masked_select = masks.masked_select
    nonzero = masks.nonzero

    diagonal_scatter = parts.diagonal_scatter
    fill_diagonal_ = parts.fill_diagonal_
    select_scatter = parts.select_scatter
    slice_scatter = parts.slice_scatter

    scatter_reduce = reducing.scatter_reduce
    scatter_reduce_ = reducing.scatter_reduce_

    index_add = slices.index_add
    index_add_ = slices.index_add_
    index_copy = slices.index_copy
    index_copy_ = slices.index_copy_
    index_fill = slices.index_fill
    index_fill_ = slices.index_fill_
    index_reduce = slices.index_reduce
    index_reduce_ = slices.index_reduce_
    index_select = slices.index_select
