"""This family's Tensor methods."""

from . import accumulating, chains, contracting, determinants, matrices, older, pairing


class ProductMethods:
    __slots__ = ()

    bmm = matrices.bmm
    dot = matrices.dot
    matmul = matrices.matmul
    mm = matrices.mm
    mv = matrices.mv
    vdot = matrices.vdot
    __matmul__ = matrices.matmul_operator
    __rmatmul__ = matrices.reflected_matmul

    addbmm = accumulating.addbmm
    addbmm_ = accumulating.addbmm_
    addmm = accumulating.addmm
    addmm_ = accumulating.addmm_
    addmv = accumulating.addmv
    addmv_ = accumulating.addmv_
    addr = accumulating.addr
    addr_ = accumulating.addr_
    baddbmm = accumulating.baddbmm
    baddbmm_ = accumulating.baddbmm_

    cross = pairing.cross
    kron = pairing.kron
    outer = ger = pairing.outer

    inner = contracting.inner
    trace = contracting.trace

    matrix_exp = chains.matrix_exp
    matrix_power = chains.matrix_power

    cholesky = older.cholesky
    det = older.det
    inverse = older.inverse
    logdet = determinants.logdet
    pinverse = older.pinverse
    qr = older.qr
    slogdet = older.slogdet
    svd = older.svd
