"""Clipping gradients, packing sequences, normalising weights, and parameters as one vector."""

from ..._core.mirroring import publish as _publish
from ..._core.naming import export as _export
from ..._core.naming import refusing as _refusing
from . import _weight_norms, parametrizations, parametrize, rnn
from ._parameters import (
    clip_grad_norm_,
    clip_grad_value_,
    parameters_to_vector,
    vector_to_parameters,
)

__all__ = [
    "clip_grad_norm", "clip_grad_norm_", "clip_grad_value_", "parameters_to_vector",
    "parametrizations", "parametrize", "remove_spectral_norm", "remove_weight_norm", "rnn",
    "spectral_norm", "vector_to_parameters", "weight_norm",
]  # fmt: skip

clip_grad_norm = clip_grad_norm_  # the name that older lessons use

_publish(
    "torch.nn.utils.clip_grad", clip_grad_norm_=clip_grad_norm_, clip_grad_value_=clip_grad_value_
)
_publish(
    "torch.nn.utils.convert_parameters",
    parameters_to_vector=parameters_to_vector,
    vector_to_parameters=vector_to_parameters,
)
for _name, _hook in (("weight_norm", "WeightNorm"), ("spectral_norm", "SpectralNorm")):
    _members = {n: getattr(_weight_norms, n) for n in (_name, f"remove_{_name}", _hook)}
    _publish(f"torch.nn.utils.{_name}", **_members)
    _members[_hook].__module__ = f"{__name__}.{_name}"  # for pickles

# Last, because two of these take over the name of a module above, as they do in PyTorch.
from ._weight_norms import remove_spectral_norm, remove_weight_norm, spectral_norm, weight_norm  # noqa: E402

_export(globals())
__getattr__ = _refusing(__name__)
