"""Differentiation beyond `Tensor.backward`."""

from .._autograd.modes import enable_grad, inference_mode, no_grad, set_grad_enabled
from .._core.mirroring import publish as _publish
from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from . import function, functional
from ._anomalies import detect_anomaly, set_detect_anomaly
from ._checking import GradcheckError, gradcheck, gradgradcheck
from ._derivatives import backward, grad
from ._variable import Variable
from .function import Function

__all__ = [
    "Function", "GradcheckError", "Variable", "backward", "detect_anomaly", "enable_grad",
    "function", "functional", "grad", "gradcheck", "gradgradcheck", "inference_mode", "no_grad",
    "set_detect_anomaly", "set_grad_enabled",
]  # fmt: skip

_publish("torch.autograd.variable", Variable=Variable)


_export(globals())


__getattr__ = _refusing(__name__)
