"""`torch.special`: the everyday special functions.

>>> torch.special.ndtr(torch.tensor([0.0, 1.96]))
tensor([0.5000, 0.9750])
"""

from ._core.naming import export as _export
from ._core.naming import refusing as _refusing
from ._ops.pointwise.erf_gamma import (
    digamma,
    entr,
    erf,
    erfc,
    erfcx,
    erfinv,
    log_ndtr,
    ndtr,
    ndtri,
    polygamma,
)
from ._ops.pointwise.erf_gamma import lgamma as gammaln
from ._ops.pointwise.exp_log import exp2, expm1, log1p, logit, xlog1py, xlogy
from ._ops.pointwise.floor_round import round
from ._ops.pointwise.relu_sigmoid_tanh import sigmoid as expit
from ._ops.pointwise.trigonometry import sinc
from ._ops.reductions import log_softmax, logsumexp, softmax

__all__ = [
    "digamma", "entr", "erf", "erfc", "erfcx", "erfinv", "exp2", "expit", "expm1", "gammaln",
    "log1p", "log_ndtr", "log_softmax", "logit", "logsumexp", "ndtr", "ndtri", "polygamma", "psi",
    "round", "sinc", "softmax", "xlog1py", "xlogy",
]  # fmt: skip

psi = digamma


_export(globals())


__getattr__ = _refusing(__name__)
