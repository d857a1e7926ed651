"""tensorlite: a small, readable tensor library that prints what PyTorch prints.

>>> import tensorlite as torch
>>> torch.arange(6).view(2, 3).T
tensor([[0, 3],
        [1, 4],
        [2, 5]])
"""

import importlib as _importlib
import math as _math
from typing import TYPE_CHECKING

from . import _meta as _meta
from . import _moved as _moved
from . import _placement as _placement
from . import _simulation as _simulation
from . import pickling as pickling
from ._autograd import modes as _modes
from ._constructors import *
from ._core import base as _base
from ._core import devices as _devices
from ._core import dtypes as _dtypes
from ._core import gpu_memory as _gpu_memory
from ._core import limits as _limits
from ._core import naming as _naming
from ._core import ordering as _ordering
from ._core import promotion as _promotion
from ._core.shape import Size as Size
from ._core.tracebacks import entry_point as _entry_point
from ._dispatch import light_op as _light_op
from ._kernels import threads as _threads
from ._ops.conversion import *
from ._ops.creation import *
from ._ops.gradients import *
from ._ops.indexing import *
from ._ops.interop import *
from ._ops.pointwise import *
from ._ops.printing import *
from ._ops.products import *
from ._ops.rearranging import *
from ._ops.reductions import *
from ._ops.sampling import *
from ._ops.views import *
from ._settings import *
from ._tensor import Tensor as Tensor

__version__ = "0.1.0"

e, inf, nan, pi, newaxis = _math.e, _math.inf, _math.nan, _math.pi, None

dtype = _dtypes.DType
bool = _dtypes.bool_
uint8 = _dtypes.uint8
uint16 = _dtypes.uint16
uint32 = _dtypes.uint32
uint64 = _dtypes.uint64
int8 = _dtypes.int8
int16 = short = _dtypes.int16
int32 = int = _dtypes.int32
int64 = long = _dtypes.int64
float16 = half = _dtypes.float16
bfloat16 = _dtypes.bfloat16
float32 = float = _dtypes.float32
float64 = double = _dtypes.float64
float8_e4m3fn = _dtypes.float8_e4m3fn
float8_e5m2 = _dtypes.float8_e5m2
get_default_dtype = _dtypes.get_default_dtype
set_default_dtype = _dtypes.set_default_dtype
finfo = _limits.FloatLimits
iinfo = _limits.IntegerLimits
can_cast = _light_op(_promotion.can_cast)
promote_types = _light_op(_promotion.promote_types)

device = _devices.Device
OutOfMemoryError = _gpu_memory.OutOfMemoryError
get_default_device = _devices.get_default_device
set_default_device = _devices.set_default_device
layout = _ordering.LayoutKind
strided = _ordering.strided
sparse_coo = _ordering.sparse_coo
sparse_csr = _ordering.sparse_csr
memory_format = _ordering.MemoryFormat
contiguous_format = _ordering.contiguous_format
preserve_format = _ordering.preserve_format
channels_last = _ordering.channels_last
channels_last_3d = _ordering.channels_last_3d

no_grad = _modes.no_grad
enable_grad = _modes.enable_grad
inference_mode = _modes.inference_mode
set_grad_enabled = _modes.set_grad_enabled
is_grad_enabled = _modes.is_grad_enabled
is_inference_mode_enabled = _modes.is_inference_mode_enabled

is_tensor = _base.is_tensor
get_num_threads = _threads.get_num_threads
set_num_threads = _threads.set_num_threads

_naming.export(globals())

# What stands above this file is loaded on first use.
_SUBMODULES = (
    "_C", "accelerator", "autograd", "backends", "candle", "cuda", "linalg", "mps", "nn", "optim",
    "overrides", "random", "return_types", "safetensors", "serialization", "sparse", "special",
    "testing", "torch_version", "utils", "version", "vision", "viz",
    "hub",
    "distributions",
    "amp", "func", "functional", "ops", "jit", "distributed", "multiprocessing", "xpu",
)  # fmt: skip
_LAZY_NAMES = {
    "save": "serialization",
    "load": "serialization",
    "sparse_coo_tensor": "sparse",
    "sparse_csr_tensor": "sparse",
    "spmm": "sparse",
    # Only those that take the same arguments in both places.
    **dict.fromkeys(
        ("conv1d", "conv2d", "cosine_similarity", "layer_norm", "max_pool2d", "selu"),
        "nn.functional",
    ),
    **dict.fromkeys(("conv3d", "max_pool3d", "pixel_shuffle", "pixel_unshuffle"), "nn.functional"),
    **dict.fromkeys(("avg_pool1d", "bilinear", "max_pool1d", "pairwise_distance"), "nn.functional"),
    **dict.fromkeys(("conv_transpose1d", "conv_transpose2d", "conv_transpose3d"), "nn.functional"),
    **dict.fromkeys(("gru", "lstm", "rnn_relu", "rnn_tanh"), "nn._functions.recurrent"),
    **{f"{k}_cell": "nn._functions.cells" for k in ("gru", "lstm", "rnn_relu", "rnn_tanh")},
    "autocast": "amp",
    "GradScaler": "amp",
    "get_autocast_dtype": "amp",
    "is_autocast_enabled": "amp",
    "vmap": "func",
    "install_as_torch": "_course.alias",
    "load_ipython_extension": "_course.alias",
}

if TYPE_CHECKING:  # the same names again, for editors and type checkers
    from . import _C as _C
    from . import accelerator as accelerator
    from . import amp as amp
    from . import autograd as autograd
    from . import backends as backends
    from . import candle as candle
    from . import cuda as cuda
    from . import distributed as distributed
    from . import distributions as distributions
    from . import func as func
    from . import functional as functional
    from . import hub as hub
    from . import jit as jit
    from . import linalg as linalg
    from . import mps as mps
    from . import multiprocessing as multiprocessing
    from . import nn as nn
    from . import ops as ops
    from . import optim as optim
    from . import overrides as overrides
    from . import random as random
    from . import return_types as return_types
    from . import safetensors as safetensors
    from . import serialization as serialization
    from . import sparse as sparse
    from . import special as special
    from . import testing as testing
    from . import torch_version as torch_version
    from . import utils as utils
    from . import version as version
    from . import vision as vision
    from . import viz as viz
    from . import xpu as xpu
    from ._course.alias import install_as_torch as install_as_torch
    from ._course.alias import load_ipython_extension as load_ipython_extension
    from .amp import GradScaler as GradScaler
    from .amp import autocast as autocast
    from .amp import get_autocast_dtype as get_autocast_dtype
    from .amp import is_autocast_enabled as is_autocast_enabled
    from .func import vmap as vmap
    from .nn._functions.cells import gru_cell as gru_cell
    from .nn._functions.cells import lstm_cell as lstm_cell
    from .nn._functions.cells import rnn_relu_cell as rnn_relu_cell
    from .nn._functions.cells import rnn_tanh_cell as rnn_tanh_cell
    from .nn._functions.recurrent import gru as gru
    from .nn._functions.recurrent import lstm as lstm
    from .nn._functions.recurrent import rnn_relu as rnn_relu
    from .nn._functions.recurrent import rnn_tanh as rnn_tanh
    from .nn.functional import avg_pool1d as avg_pool1d
    from .nn.functional import bilinear as bilinear
    from .nn.functional import conv1d as conv1d
    from .nn.functional import conv2d as conv2d
    from .nn.functional import conv3d as conv3d
    from .nn.functional import conv_transpose1d as conv_transpose1d
    from .nn.functional import conv_transpose2d as conv_transpose2d
    from .nn.functional import conv_transpose3d as conv_transpose3d
    from .nn.functional import cosine_similarity as cosine_similarity
    from .nn.functional import layer_norm as layer_norm
    from .nn.functional import max_pool1d as max_pool1d
    from .nn.functional import max_pool2d as max_pool2d
    from .nn.functional import max_pool3d as max_pool3d
    from .nn.functional import pairwise_distance as pairwise_distance
    from .nn.functional import pixel_shuffle as pixel_shuffle
    from .nn.functional import pixel_unshuffle as pixel_unshuffle
    from .nn.functional import selu as selu
    from .serialization import load as load
    from .serialization import save as save
    from .sparse import sparse_coo_tensor as sparse_coo_tensor
    from .sparse import sparse_csr_tensor as sparse_csr_tensor
    from .sparse import spmm as spmm


def __dir__() -> list[str]:
    return sorted({*globals(), *_SUBMODULES, *_LAZY_NAMES})


@_entry_point
def _on_first_use(name: str) -> object:
    if name in _SUBMODULES:
        return _importlib.import_module(f"{__name__}.{name}")
    if name in _LAZY_NAMES:
        found = getattr(_importlib.import_module(f"{__name__}.{_LAZY_NAMES[name]}"), name)
        _naming.export({"__name__": __name__, name: found})  # if this is its only public path
        return found
    if name == "torch":  # PyTorch imports itself, and some lessons write `torch.torch.nn`
        return _importlib.import_module(__name__)
    raise _naming.lacks(__name__, name)


if not TYPE_CHECKING:  # a type checker would take it that every name exists
    __getattr__ = _on_first_use
del TYPE_CHECKING
