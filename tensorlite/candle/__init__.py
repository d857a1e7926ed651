"""The Candle dialect: Candle's names, strict shapes and dtypes, printing and error texts.

What succeeds here gives the same result in Candle, and what Candle refuses is refused here in the
same words. docs/candle.md lists the exceptions.

>>> from tensorlite.candle import Tensor
>>> m = Tensor.new([[1., 2., 3.], [4., 5., 6.]])
>>> print(m.broadcast_add(Tensor.new([10., 20., 30.])))
[[11., 22., 33.],
 [14., 25., 36.]]
Tensor[[2, 3], f32]
"""

from .._core.naming import export as _export
from . import nn, safetensors, utils
from ._device import Device
from ._display import (
    caught,
    outcome,
    set_edge_items,
    set_line_width,
    set_precision,
    set_print_options_default,
    set_print_options_full,
    set_print_options_short,
    set_sci_mode,
    set_threshold,
    show,
)
from ._dtype import DType
from ._errors import Error, Panic
from ._formatting import debug, display
from ._graph import GradStore
from ._layout import Layout
from ._masks import CmpOp
from ._shape import D, Shape
from ._tensor import Tensor, from_torch, rebuild_tensor
from ._var import Var
from .nn import Module, ModuleT

__all__ = [
    "CmpOp", "D", "DType", "Device", "Error", "GradStore", "Layout", "Module", "ModuleT", "Panic",
    "Shape", "Tensor", "Var", "caught", "debug", "display", "from_torch", "nn", "outcome",
    "rebuild_tensor", "safetensors", "set_edge_items", "set_line_width",
    "set_precision", "set_print_options_default", "set_print_options_full",
    "set_print_options_short", "set_sci_mode", "set_threshold", "show", "utils",
]  # fmt: skip

_export(globals())
