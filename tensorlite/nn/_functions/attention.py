"""Attention: each query takes a weighted mean of the values, by how well it fits their keys."""

from __future__ import annotations

import math

from ..._autograd.graph import tracking
from ..._core import dtypes
from ..._core.ordering import dense_like
from ..._dispatch import light_op
from ..._ops.products.driver import c_type
from ..._tensor import Tensor
from .common import laid_out, require_float, shown_as
from .dropout import dropout

__all__ = ["scaled_dot_product_attention"]


def _check_attention_operands(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None
) -> None:
    if not query._dtype is key._dtype is value._dtype:
        raise RuntimeError(
            "Expected query, key, and value to have the same dtype, but got query.dtype: "
            f"{c_type(query._dtype)} key.dtype: {c_type(key._dtype)} and value.dtype: "
            f"{c_type(value._dtype)} instead."
        )
    if min(query.ndim, key.ndim, value.ndim) < 2:
        raise RuntimeError(
            "Expected query, key, and value to all be at least 2 dimensional, but got query.dim: "
            f"{query.ndim} key.dim: {key.ndim} and value.dim: {value.ndim} instead."
        )
    if mask is not None and mask._dtype not in (dtypes.bool_, dtypes.float32, query._dtype):
        raise RuntimeError(
            "Expected attn_mask dtype to be bool or float or to match query dtype, but got "
            f"attn_mask.dtype: {c_type(mask._dtype)} and query.dtype: {c_type(query._dtype)} "
            "instead."
        )
    require_float("scaled_dot_product_attention", query)


def as_bias(hidden: Tensor, like: Tensor) -> Tensor:
    """What to add to the scores: -inf where `hidden` is True, and 0 elsewhere."""
    return like.new_zeros(hidden.shape).masked_fill_(hidden, -math.inf)


def _is_fused_in_pytorch(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> bool:
    """Whether PyTorch's CPU kernel takes the call. Its result has the query's strides."""
    return (
        all(t.ndim == 4 and t.numel() and t.stride(-1) == 1 for t in (query, key, value))
        and all(
            (*t.shape[:2], t.shape[3]) == (*query.shape[:2], query.shape[3]) for t in (key, value)
        )
        and (mask is None or (mask.ndim in (2, 4) and not tracking(mask)))
    )


def _shared_heads(tensor: Tensor, query: Tensor) -> Tensor:
    heads, own = query.size(-3), tensor.size(-3)
    if not own or heads % own:
        raise RuntimeError(
            "Number of heads in key and value must divide the number of heads in query"
        )
    return tensor.repeat_interleave(heads // own, -3)


@light_op
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """`softmax(query @ key.mT * scale + attn_mask) @ value`; `scale` defaults to 1 / sqrt(width).

    A bool mask is True where a query may look. `is_causal` lets query i see keys 0 to i. A query
    that may see nothing gives zeros. With `enable_gqa`, several query heads share each key head.
    """
    _check_attention_operands(query, key, value, attn_mask)
    if enable_gqa:
        key, value = _shared_heads(key, query), _shared_heads(value, query)
    is_fused = not dropout_p and _is_fused_in_pytorch(query, key, value, attn_mask)
    if is_causal and attn_mask is not None and not is_fused:
        raise RuntimeError(
            "_scaled_dot_product_attention: Explicit attn_mask should not be set when "
            "is_causal=True"
        )
    dtype, layout = query._dtype, dense_like(query._layout)
    if dtype._codec:
        query, key, value = query.float(), key.float(), value.float()
    factor = 1 / math.sqrt(query.shape[-1] or 1) if scale is None else scale
    scores = (query * factor) @ key.mT
    bias = attn_mask
    if bias is not None and bias._dtype is dtypes.bool_:
        bias = as_bias(~bias, scores)
    if is_causal:
        future = as_bias(scores.new_ones(scores.shape[-2:], dtype=dtypes.bool_).triu(1), scores)
        bias = future if bias is None else bias + future
    result = (dropout(_weights(scores, bias), dropout_p) @ value).to(dtype)
    if is_fused:
        return shown_as("ScaledDotProductFlashAttentionForCpuBackward0", laid_out(result, layout))
    return result


def _weights(scores: Tensor, bias: Tensor | None) -> Tensor:
    if bias is None:
        return scores.softmax(-1)
    bias.expand(scores.shape)  # refuses a mask that would make the scores grow
    sees_nothing = (bias == -math.inf).all(-1, keepdim=True)
    if not sees_nothing.any():
        return (scores + bias).softmax(-1)
    return (scores + bias.masked_fill(sees_nothing, 0)).softmax(-1).masked_fill(sees_nothing, 0)
