"""The methods that make or read a sparse tensor, as they are for a dense one.

For a sparse tensor each has a rule in `sparse/_rules.py`, as other ops do.
"""

from . import accessors


class SparsityMethods:
    __slots__ = ()

    coalesce = accessors.coalesce
    col_indices = accessors.col_indices
    crow_indices = accessors.crow_indices
    dense_dim = accessors.dense_dim
    indices = accessors.indices
    is_coalesced = accessors.is_coalesced
    sparse_dim = accessors.sparse_dim
    sparse_mask = accessors.sparse_mask
    to_dense = accessors.to_dense
    to_sparse = accessors.to_sparse
    to_sparse_coo = accessors.to_sparse_coo
    to_sparse_csr = accessors.to_sparse_csr
    values = accessors.values
    _indices = accessors.stored_indices
    _nnz = accessors.count_entries
    _values = accessors.stored_values
