"""Layers, losses and the `Module` class that holds them."""

# ruff: noqa: F403

from .._core.naming import refusing as _refusing
from . import functional as functional
from . import init as init
from . import parameter as parameter
from . import utils as utils
from ._layers.activations import *
from ._layers.attention import *
from ._layers.convolution import *
from ._layers.dropout import *
from ._layers.linear import *
from ._layers.losses import *
from ._layers.normalization import *
from ._layers.pooling import *
from ._layers.reshaping import *
from ._layers.transformer import *
from ._module.containers import *
from ._module.module import Module as Module
from ._module.parallel import DataParallel as DataParallel
from .parameter import Buffer as Buffer
from .parameter import Parameter as Parameter

__getattr__ = _refusing(__name__)
