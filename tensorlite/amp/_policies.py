"""Which dtype each op runs in under `autocast`. These are PyTorch's lists, for each device.

An op that is in no list runs in the dtype of its operands.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto

import tensorlite

from .. import Tensor, float32, linalg
from .._dispatch import ops_named
from .._dispatch.client import Arguments, Keywords, Op
from .._dispatch.signatures import signature_of
from .._ops.pointwise.div_remainder import times_reciprocal
from ..nn import functional
from ..nn._functions import cells, recurrent


class Policy(Enum):
    NARROW = auto()  # bound by speed, and adds up in float32 anyway
    FLOAT32 = auto()  # needs the range or the precision
    WIDEST = auto()  # needs its operands to match
    LIKE_STATE = auto()  # is recurrent, and each step mixes a narrow product into its state
    NARROW_RESULT = auto()  # factorises in float32, and ends with a product
    PIECEWISE = auto()  # is made of other ops, each with a policy of its own
    UNSAFE = auto()  # its gradient overflows float16


_PRODUCTS = """
    addbmm addmm baddbmm bmm conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d
    linear matmul mm multi_dot prelu rnn_relu rnn_tanh scaled_dot_product_attention vecdot"""
_LOSSES = """
    binary_cross_entropy_with_logits cdist cosine_embedding_loss cross_entropy huber_loss kl_div
    l1_loss margin_ranking_loss mse_loss nll_loss smooth_l1_loss triplet_margin_loss"""
_CELLS = "gru_cell lstm_cell rnn_relu_cell rnn_tanh_cell"
_COMPOSITES = """
    affine_grid corrcoef cov cumulative_trapezoid gumbel_softmax inner matrix_power
    pairwise_distance sum_to_size trapezoid trapz upsample upsample_bilinear upsample_nearest"""

_NAMES = {
    "cpu": {
        Policy.NARROW: _PRODUCTS,
        Policy.FLOAT32: f"""{_LOSSES}
            adaptive_avg_pool3d adaptive_max_pool3d avg_pool3d binary_cross_entropy cholesky cond
            eigh eigvalsh grid_sample inv inverse lstsq matrix_rank max_unpool1d max_unpool2d
            max_unpool3d nanquantile pinverse prod qr quantile solve svd svdvals trace""",
        Policy.WIDEST: "cat index_copy stack",
        Policy.LIKE_STATE: "gru",
        Policy.NARROW_RESULT: "pinv",
        Policy.PIECEWISE: f"{_CELLS} {_COMPOSITES} einsum tensordot",
    },
    "cuda": {
        Policy.NARROW: f"{_PRODUCTS} {_CELLS} addmv addr einsum gru lstm mv",
        Policy.FLOAT32: f"""{_LOSSES}
            acos asin cosh cosine_similarity cumprod cumsum dist erfinv exp expm1 group_norm
            layer_norm log log10 log1p log2 log_softmax logsumexp matrix_norm norm
            normalize pow prod reciprocal renorm rms_norm rsqrt sinh softmax softmin softplus
            square sum tan vector_norm""",
        Policy.WIDEST: """
            addcdiv addcmul atan2 bilinear cross dot grid_sample index_put scatter_add tensordot
            vdot""",
        Policy.NARROW_RESULT: "pinv",
        Policy.PIECEWISE: _COMPOSITES,
        Policy.UNSAFE: "binary_cross_entropy",
    },
}


def _ops(names: str) -> set[Op]:
    """An op that writes in place must keep its dtype, so those forms are left out."""
    found = ops_named(names, tensorlite, Tensor, functional, linalg, cells, recurrent)
    return {op for op in found if not op.__name__.endswith("_")}


_POLICIES = {
    device: {op: policy for policy, names in lists.items() for op in _ops(names)}
    for device, lists in _NAMES.items()
}
_POLICIES["cuda"][times_reciprocal] = Policy.FLOAT32  # `1 / x`, which has no public name


def _pad(pad: Sequence[int], mode: str, **_: object) -> Policy | None:
    is_listed = mode == "replicate" or (mode == "reflect" and len(pad) < 6)
    return Policy.FLOAT32 if is_listed else None


def _max_pool3d(return_indices: bool, **_: object) -> Policy | None:
    return None if return_indices else Policy.FLOAT32


def _interpolate_on_cpu(input: Tensor, mode: str, **_: object) -> Policy | None:
    return Policy.FLOAT32 if mode == "area" and input.ndim == 5 else None  # adaptive_avg_pool3d


def _interpolate_on_cuda(mode: str, **_: object) -> Policy | None:
    return None if mode in ("area", "lanczos") else Policy.FLOAT32


def _lstm(input: Tensor, batch_sizes: Sequence[int] | None, **_: object) -> Policy:
    is_for_onednn = input.dtype is float32 and len(set(batch_sizes or ())) < 2
    return Policy.NARROW if is_for_onednn else Policy.LIKE_STATE


# Each of these stands for several of PyTorch's ops, and its arguments say which.
_CHOICES: dict[tuple[str, Op], Callable[..., Policy | None]] = {
    ("cpu", functional.pad): _pad,
    ("cpu", functional.max_pool3d): _max_pool3d,
    ("cpu", functional.interpolate): _interpolate_on_cpu,
    ("cuda", functional.interpolate): _interpolate_on_cuda,
    ("cpu", recurrent.lstm): _lstm,
}


def policy_for(device_type: str, op: Op, args: Arguments, kwargs: Keywords) -> Policy | None:
    """The policy of this call, if it has one."""
    if (choose := _CHOICES.get((device_type, op))) is None:
        return _POLICIES[device_type].get(op)
    call = signature_of(op).bind(*args, **kwargs)
    call.apply_defaults()
    return choose(**call.arguments)
