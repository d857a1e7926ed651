"""Clipping gradients, and treating many parameters as one vector."""

from ..._core.mirroring import publish as _publish
from ..._core.naming import export as _export
from ..._core.naming import refusing as _refusing
from . import rnn
from ._parameters import (
    clip_grad_norm_,
    clip_grad_value_,
    parameters_to_vector,
    vector_to_parameters,
)

__all__ = [
    "clip_grad_norm_", "clip_grad_value_", "parameters_to_vector", "rnn", "vector_to_parameters",
]  # fmt: skip

_publish(
    "torch.nn.utils.clip_grad", clip_grad_norm_=clip_grad_norm_, clip_grad_value_=clip_grad_value_
)
_publish(
    "torch.nn.utils.convert_parameters",
    parameters_to_vector=parameters_to_vector,
    vector_to_parameters=vector_to_parameters,
)

_export(globals())
__getattr__ = _refusing(__name__)
