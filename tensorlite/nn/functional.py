"""The layers and losses as plain functions, which are given their weights."""

# ruff: noqa: F403

from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from ._functions.activations import *
from ._functions.attention import *
from ._functions.bags import *
from ._functions.classification import *
from ._functions.convolution import *
from ._functions.distances import *
from ._functions.dropout import *
from ._functions.linear import *
from ._functions.losses import *
from ._functions.normalization import *
from ._functions.padding import *
from ._functions.pooling import *
from ._functions.resizing import *
from ._functions.warping import *

_export(globals())
globals()["__getattr__"] = _refusing(__name__)  # so that a type checker still finds misspellings
