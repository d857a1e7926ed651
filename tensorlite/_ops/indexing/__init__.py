"""Subscripts, gathers, scatters and masks."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import (
    gather_scatter,
    getitem_setitem,
    index_put_take,
    index_select_add,
    masked_fill_select,
    scatter_reductions,
    select_slice_scatter,
)
from .gather_scatter import *
from .index_put_take import *
from .index_select_add import *
from .masked_fill_select import *
from .scatter_reductions import *
from .select_slice_scatter import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class IndexingMethods:
    __slots__ = ()

    __getitem__ = getitem_setitem.getitem
    __setitem__ = getitem_setitem.setitem
    __delitem__ = getitem_setitem.delitem
    __contains__ = getitem_setitem.contains

    index_put = index_put_take.index_put
    index_put_ = index_put_take.index_put_
    put = index_put_take.put
    put_ = index_put_take.put_
    take = index_put_take.take

    gather = gather_scatter.gather
    scatter = gather_scatter.scatter
    scatter_ = gather_scatter.scatter_
    scatter_add = gather_scatter.scatter_add
    scatter_add_ = gather_scatter.scatter_add_
    take_along_dim = gather_scatter.take_along_dim

    argwhere = masked_fill_select.argwhere
    masked_fill = masked_fill_select.masked_fill
    masked_fill_ = masked_fill_select.masked_fill_
    masked_scatter = masked_fill_select.masked_scatter
    masked_scatter_ = masked_fill_select.masked_scatter_
    masked_select = masked_fill_select.masked_select
    nonzero = masked_fill_select.nonzero

    diagonal_scatter = select_slice_scatter.diagonal_scatter
    fill_diagonal_ = select_slice_scatter.fill_diagonal_
    select_scatter = select_slice_scatter.select_scatter
    slice_scatter = select_slice_scatter.slice_scatter

    scatter_reduce = scatter_reductions.scatter_reduce
    scatter_reduce_ = scatter_reductions.scatter_reduce_

    index_add = index_select_add.index_add
    index_add_ = index_select_add.index_add_
    index_copy = index_select_add.index_copy
    index_copy_ = index_select_add.index_copy_
    index_fill = index_select_add.index_fill
    index_fill_ = index_select_add.index_fill_
    index_reduce = index_select_add.index_reduce
    index_reduce_ = index_select_add.index_reduce_
    index_select = index_select_add.index_select
