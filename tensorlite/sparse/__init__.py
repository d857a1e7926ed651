"""`torch.sparse`: tensors that store only some of their elements. All the others are zero.

>>> edges = torch.sparse_coo_tensor([[0, 1], [1, 0]], [2.0, 3.0], (2, 2))
>>> torch.sparse.mm(edges, torch.tensor([[1.0], [10.0]]))
tensor([[20.],
        [ 3.]])
"""

from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from ._constructors import (
    FloatTensor,
    check_sparse_tensor_invariants,
    sparse_coo_tensor,
    sparse_csr_tensor,
)
from ._constructors import rebuild as rebuild_sparse_tensor
from ._products import sparse_addmm as addmm
from ._products import sparse_mm as mm
from ._reductions import log_softmax, softmax
from ._reductions import sparse_sum as sum

__all__ = [
    "FloatTensor", "addmm", "check_sparse_tensor_invariants", "log_softmax", "mm",
    "rebuild_sparse_tensor", "softmax", "sparse_coo_tensor", "sparse_csr_tensor", "spmm", "sum",
]  # fmt: skip

spmm = mm  # `torch.spmm`, the legacy name

_export(globals())
__getattr__ = _refusing(__name__)
