"""Matrix products and linear algebra."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import (
    addmm_addmv,
    determinants,
    legacy_linalg,
    matmul_dot,
    matrix_power_exp,
    outer_kron_cross,
    tensordot_inner,
)
from .addmm_addmv import *
from .distances import *
from .einstein_summation import *
from .legacy_linalg import *
from .matmul_dot import *
from .matrix_power_exp import *
from .outer_kron_cross import *
from .tensordot_inner import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class ProductMethods:
    __slots__ = ()

    bmm = matmul_dot.bmm
    dot = matmul_dot.dot
    matmul = matmul_dot.matmul
    mm = matmul_dot.mm
    mv = matmul_dot.mv
    vdot = matmul_dot.vdot
    __matmul__ = matmul_dot.matmul_operator
    __rmatmul__ = matmul_dot.reflected_matmul

    addbmm = addmm_addmv.addbmm
    addbmm_ = addmm_addmv.addbmm_
    addmm = addmm_addmv.addmm
    addmm_ = addmm_addmv.addmm_
    addmv = addmm_addmv.addmv
    addmv_ = addmm_addmv.addmv_
    addr = addmm_addmv.addr
    addr_ = addmm_addmv.addr_
    baddbmm = addmm_addmv.baddbmm
    baddbmm_ = addmm_addmv.baddbmm_

    cross = outer_kron_cross.cross
    kron = outer_kron_cross.kron
    outer = ger = outer_kron_cross.outer

    inner = tensordot_inner.inner
    trace = tensordot_inner.trace

    matrix_exp = matrix_power_exp.matrix_exp
    matrix_power = matrix_power_exp.matrix_power

    cholesky = legacy_linalg.cholesky
    det = legacy_linalg.det
    inverse = legacy_linalg.inverse
    logdet = determinants.logdet
    pinverse = legacy_linalg.pinverse
    qr = legacy_linalg.qr
    slogdet = legacy_linalg.slogdet
    svd = legacy_linalg.svd
