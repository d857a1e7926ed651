"""Linear algebra on matrices and batches of them, with gradients.

>>> A = torch.tensor([[2., 1.], [1., 3.]])
>>> A @ torch.linalg.solve(A, torch.tensor([3., 4.]))
tensor([3., 4.])
"""

from ._core.naming import export as _export
from ._core.naming import refusing as _refusing
from ._ops.products.decompositions import cholesky, eigh, eigvalsh, qr, svd, svdvals
from ._ops.products.determinants import det, slogdet
from ._ops.products.inv_solve import inv, solve, solve_triangular
from ._ops.products.lapack import LinAlgError
from ._ops.products.lstsq_pinv import lstsq, matrix_rank, pinv
from ._ops.products.matmul_dot import matmul
from ._ops.products.matrix_norms import cond, matrix_norm, norm
from ._ops.products.matrix_power_exp import matrix_exp, matrix_power, multi_dot
from ._ops.products.outer_kron_cross import linalg_cross as cross
from ._ops.products.tensordot_inner import linalg_diagonal as diagonal
from ._ops.products.tensordot_inner import vecdot
from ._ops.reductions.norms import vector_norm

__all__ = [
    "LinAlgError", "cholesky", "cond", "cross", "det", "diagonal", "eigh", "eigvalsh", "inv",
    "lstsq", "matmul", "matrix_exp", "matrix_norm", "matrix_power", "matrix_rank", "multi_dot",
    "norm", "pinv", "qr", "slogdet", "solve", "solve_triangular", "svd", "svdvals", "vecdot",
    "vector_norm",
]  # fmt: skip


_export(globals())


__getattr__ = _refusing(__name__)
