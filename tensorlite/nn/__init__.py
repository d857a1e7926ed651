"""Layers, losses and the `Module` class that holds them."""

from functools import partial as _partial

from .._core.mirroring import publish as _publish
from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from . import functional as functional
from . import init as init
from . import parameter as parameter
from . import utils as utils
from ._functions.common import as_tuple as _as_tuple
from ._layers.activations import *
from ._layers.attention import *
from ._layers.cells import *
from ._layers.convolution import *
from ._layers.dropout import *
from ._layers.lazy import *
from ._layers.linear import *
from ._layers.losses import *
from ._layers.normalization import *
from ._layers.pooling import *
from ._layers.recurrent import *
from ._layers.reshaping import *
from ._layers.transformer import *
from ._module import state as _state
from ._module.containers import *
from ._module.parallel import DataParallel as DataParallel
from ._module.parallel import DistributedDataParallel as _Distributed
from ._module.tree import indented as _indented
from .module import Module as Module
from .parameter import Buffer as Buffer
from .parameter import Parameter as Parameter
from .parameter import UninitializedBuffer as UninitializedBuffer
from .parameter import UninitializedParameter as UninitializedParameter

_publish("torch.nn.modules", **{n: v for n, v in globals().items() if isinstance(v, type)})
_publish(
    "torch.nn.modules.module",
    Module=Module,
    _IncompatibleKeys=_state.IncompatibleKeys,
    _addindent=_indented,
)
_publish(
    "torch.nn.modules.utils",
    _single=_partial(_as_tuple, count=1),
    _pair=_partial(_as_tuple, count=2),
    _triple=_partial(_as_tuple, count=3),
    _quadruple=_partial(_as_tuple, count=4),
)
_publish("torch.nn.parallel", DataParallel=DataParallel, DistributedDataParallel=_Distributed)

_export(globals())
globals()["__getattr__"] = _refusing(__name__)  # so that a type checker still finds misspellings
