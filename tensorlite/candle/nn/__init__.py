"""`candle_nn`: layers, variables by name, losses and optimisers, made of the dialect's ops.

>>> from tensorlite.candle import DType, Tensor, nn
>>> varmap = nn.VarMap.new()
>>> layer = nn.linear(3, 2, nn.VarBuilder.from_varmap(varmap, DType.F32).pp("fc"))
>>> layer.forward(Tensor.ones((5, 3), DType.F32)).dims(), sorted(varmap.data())
([5, 2], ['fc.bias', 'fc.weight'])
"""

from ..._core.naming import export as _export
from . import init, loss, ops, optim
from ._activation import Activation
from ._conv import (
    Conv1d,
    Conv1dConfig,
    Conv2d,
    Conv2dConfig,
    conv1d,
    conv1d_no_bias,
    conv2d,
    conv2d_no_bias,
)
from ._linear import Embedding, Linear, embedding, linear, linear_b, linear_no_bias
from ._module import Func, FuncT, Module, ModuleT, Sequential, func, func_t, seq
from ._norms import LayerNorm, LayerNormConfig, RmsNorm, layer_norm, layer_norm_no_bias, rms_norm
from ._var_builder import VarBuilder
from ._var_map import VarMap
from .init import Init
from .ops import Dropout
from .optim import SGD, AdamW, Optimizer, ParamsAdamW

__all__ = [
    "SGD", "Activation", "AdamW", "Conv1d", "Conv1dConfig", "Conv2d", "Conv2dConfig", "Dropout",
    "Embedding", "Func", "FuncT", "Init", "LayerNorm", "LayerNormConfig", "Linear", "Module",
    "ModuleT", "Optimizer", "ParamsAdamW", "RmsNorm", "Sequential", "VarBuilder", "VarMap",
    "conv1d", "conv1d_no_bias", "conv2d", "conv2d_no_bias", "embedding", "func", "func_t", "init",
    "layer_norm", "layer_norm_no_bias", "linear", "linear_b", "linear_no_bias", "loss", "ops",
    "optim", "rms_norm", "seq",
]  # fmt: skip

_export(globals())
