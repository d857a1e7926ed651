"""Which dtype each op runs in under `autocast`. These are PyTorch's lists, for each device.

An op that is in no list runs in the dtype of its operands.
"""

from __future__ import annotations

from enum import Enum, auto

import tensorlite

from .. import Tensor, linalg
from .._dispatch import ops_named
from .._dispatch.client import Op
from ..nn import functional
from ..nn._functions import cells, recurrent


class Policy(Enum):
    NARROW = auto()  # bound by speed, and adds up in float32 anyway
    FLOAT32 = auto()  # needs the range or the precision
    WIDEST = auto()  # needs its operands to match
    PIECEWISE = auto()  # is made of other ops, each with a policy of its own
    UNSAFE = auto()  # its gradient overflows float16


_PRODUCTS = """
    addbmm addmm baddbmm bmm conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d
    linear lstm matmul mm multi_dot prelu rnn_relu rnn_tanh scaled_dot_product_attention vecdot"""
_LOSSES = """
    binary_cross_entropy_with_logits cdist cosine_embedding_loss cross_entropy huber_loss kl_div
    l1_loss margin_ranking_loss mse_loss nll_loss smooth_l1_loss triplet_margin_loss"""
_CELLS = "gru_cell lstm_cell rnn_relu_cell rnn_tanh_cell"

_NAMES = {
    "cpu": {
        Policy.NARROW: _PRODUCTS,
        Policy.FLOAT32: f"""{_LOSSES}
            adaptive_avg_pool3d adaptive_max_pool3d avg_pool3d binary_cross_entropy cholesky cond
            eigh eigvalsh grid_sample inv inverse lstsq matrix_rank max_pool3d max_unpool1d
            max_unpool2d max_unpool3d nanquantile pinverse prod qr quantile solve svd svdvals
            trace""",
        Policy.WIDEST: "cat gru index_copy stack",
        Policy.PIECEWISE: f"{_CELLS} einsum tensordot",
    },
    "cuda": {
        Policy.NARROW: f"{_PRODUCTS} {_CELLS} addmv addr einsum gru mv",
        Policy.FLOAT32: f"""{_LOSSES}
            acos asin cosh cosine_similarity cumprod cumsum dist erfinv exp expm1 group_norm
            interpolate layer_norm log log10 log1p log2 log_softmax logsumexp matrix_norm norm
            normalize pow prod reciprocal renorm rms_norm rsqrt sinh softmax softmin softplus
            square sum tan vector_norm""",
        Policy.WIDEST: """
            addcdiv addcmul atan2 bilinear cross dot grid_sample index_put scatter_add tensordot
            vdot""",
        Policy.UNSAFE: "binary_cross_entropy",
    },
}


def _ops(names: str) -> set[Op]:
    """An op that writes in place must keep its dtype, so those forms are left out."""
    found = ops_named(names, tensorlite, Tensor, functional, linalg, cells, recurrent)
    return {op for op in found if not op.__name__.endswith("_")}


POLICIES = {
    device: {op: policy for policy, names in lists.items() for op in _ops(names)}
    for device, lists in _NAMES.items()
}
