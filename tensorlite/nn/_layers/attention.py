"""Attention with several heads."""

from __future__ import annotations

import math

from ..._autograd.graph import tracking
from ..._core import dtypes
from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._tensor import Tensor
from .. import functional as F
from .. import init
from .._functions.attention import as_bias
from ..parameter import Parameter
from .base import Layer
from .linear import Linear

__all__ = ["MultiheadAttention"]

_SEPARATE_WEIGHTS = ("q_proj_weight", "k_proj_weight", "v_proj_weight")


class NonDynamicallyQuantizableLinear(Linear, torch_module="linear"):
    """A `Linear`, under the name that PyTorch prints for the output projection."""


def additive(name: str, mask: Tensor, query: Tensor) -> Tensor:
    """A mask as numbers to add to the scores: -inf where a bool mask is True."""
    if mask.dtype is dtypes.bool_:
        return as_bias(mask, query)
    if not mask.dtype.is_floating_point:
        raise AssertionError(f"only bool and floating types of {name} are supported")
    return mask.to(query.dtype)


class MultiheadAttention(Layer, torch_module="activation"):
    """Projects queries, keys and values, attends with each head, and projects the result.

    Sequences are (length, batch, width), or (batch, length, width) with `batch_first`.

    >>> x = torch.ones(5, 1, 8)
    >>> output, weights = torch.nn.MultiheadAttention(8, num_heads=2)(x, x, x)
    >>> output.shape, weights.shape
    (torch.Size([5, 1, 8]), torch.Size([1, 5, 5]))
    """

    in_proj_weight: Parameter | None
    in_proj_bias: Parameter | None

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        if embed_dim <= 0 or num_heads <= 0:
            raise ValueError(
                "embed_dim and num_heads must be greater than 0, got "
                f"embed_dim={embed_dim} and num_heads={num_heads} instead"
            )
        if embed_dim % num_heads:
            raise AssertionError("embed_dim must be divisible by num_heads")
        if add_bias_kv or add_zero_attn:
            raise NotImplementedError("tensorlite lacks add_bias_kv and add_zero_attn")
        self.embed_dim = embed_dim
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.num_heads = num_heads
        self.head_dim = embed_dim // num_heads
        self.dropout = dropout
        self.batch_first = batch_first
        # Inputs of one width have their three weights stacked in one matrix.
        is_stacked = self.kdim == self.vdim == embed_dim
        for name, width in zip(_SEPARATE_WEIGHTS, (embed_dim, self.kdim, self.vdim), strict=True):
            self._add_parameter_(name, None if is_stacked else (embed_dim, width), device, dtype)
        stacked_shape = (3 * embed_dim, embed_dim) if is_stacked else None
        self._add_parameter_("in_proj_weight", stacked_shape, device, dtype)
        self._add_parameter_("in_proj_bias", (3 * embed_dim,) if bias else None, device, dtype)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for name in (*_SEPARATE_WEIGHTS, "in_proj_weight"):
            if (weight := getattr(self, name)) is not None:
                init.xavier_uniform_(weight)
        for bias in (self.in_proj_bias, self.out_proj.bias):
            if bias is not None:
                init.zeros_(bias)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        """The output, and the attention weights if asked for.

        A bool mask is True where a query may not look; a float mask is added to the scores.
        """
        self._check_inputs_(query, key, value)
        if is_causal and attn_mask is None:
            raise RuntimeError("Need attn_mask if specifying the is_causal hint.")
        is_single = query.ndim == 2
        if is_single and key_padding_mask is not None:
            key_padding_mask = key_padding_mask.unsqueeze(0)
        queries, keys, values = self._heads_(query, key, value)
        # As in PyTorch, the hint stands in for the mask only where that saves work.
        is_causal = is_causal and key_padding_mask is None and not need_weights
        bias = self._bias_(None if is_causal else attn_mask, key_padding_mask, queries, keys)
        rate, weights = self.dropout if self.training else 0.0, None
        if need_weights:
            scores = (queries / math.sqrt(self.head_dim)) @ keys.mT
            weights = F.dropout((scores if bias is None else scores + bias).softmax(-1), rate)
            mixed = weights @ values
            # The view gives the weights the `grad_fn` that they print with in PyTorch.
            weights = weights.mean(1) if average_attn_weights else weights.view(weights.shape)
        else:
            mixed = F.scaled_dot_product_attention(queries, keys, values, bias, rate, is_causal)
        merged = mixed.permute(2, 0, 1, 3).flatten(2).contiguous()
        output = F.linear(merged, self.out_proj.weight, self.out_proj.bias)
        if is_single:
            return output.squeeze(1), None if weights is None else weights.squeeze(0)
        if self.batch_first:
            output = output.transpose(0, 1)
            if query is key is value and self._is_inference_(output, attn_mask, key_padding_mask):
                output = output.contiguous()
        return output, weights

    def _is_inference_(self, output: Tensor, *masks: Tensor | None) -> bool:
        """Whether PyTorch takes its short cut for self-attention, whose output is contiguous."""
        return (
            not (self.training or tracking(output) or self.num_heads % 2)
            and self.in_proj_bias is not None
            and all(mask is None or mask.dtype is dtypes.bool_ for mask in masks)
        )

    def _check_inputs_(self, query: Tensor, key: Tensor, value: Tensor) -> None:
        if query.ndim not in (2, 3):
            raise AssertionError(
                "query should be unbatched 2D or batched 3D tensor but received "
                f"{query.ndim}-D query tensor"
            )
        if not query.ndim == key.ndim == value.ndim:
            raise AssertionError(
                f"For a {query.ndim}-D `query`, expected `key` and `value` to be {query.ndim}-D "
                f"but found {key.ndim}-D and {value.ndim}-D tensors respectively"
            )
        if query.shape[-1] != self.embed_dim:
            raise AssertionError(
                f"was expecting embedding dimension of {self.embed_dim}, but got {query.shape[-1]}"
            )
        if key.shape[:-1] != value.shape[:-1]:
            raise AssertionError(f"key shape {key.shape} does not match value shape {value.shape}")
        batch = 0 if self.batch_first else 1
        if query.ndim == 3 and query.shape[batch] != key.shape[batch]:
            raise RuntimeError(
                f"query has a batch of {query.shape[batch]}, but key has one of {key.shape[batch]}"
            )

    def _heads_(self, query: Tensor, key: Tensor, value: Tensor) -> list[Tensor]:
        """The three projections, each as (batch, head, length, head width)."""
        stacked, bias = self.in_proj_weight, self.in_proj_bias
        if stacked is not None and query is key is value:
            projected = list(F.linear(query, stacked, bias).chunk(3, -1))
        else:
            separate = [getattr(self, name) for name in _SEPARATE_WEIGHTS]
            weights = separate if stacked is None else stacked.chunk(3)
            biases = (None, None, None) if bias is None else bias.chunk(3)
            projected = list(map(F.linear, (query, key, value), weights, biases))
        split = [x.unflatten(-1, (self.num_heads, self.head_dim)) for x in projected]
        if query.ndim == 2:
            return [x.transpose(0, 1).unsqueeze(0) for x in split]
        return [x.permute((0, 2, 1, 3) if self.batch_first else (1, 2, 0, 3)) for x in split]

    def _bias_(
        self, mask: Tensor | None, padding: Tensor | None, queries: Tensor, keys: Tensor
    ) -> Tensor | None:
        """Both masks as one tensor to add to the scores."""
        (batch, heads, length, _), source = queries.shape, keys.shape[2]
        bias = None
        if mask is not None:
            wanted = (length, source) if mask.ndim == 2 else (batch * heads, length, source)
            if mask.shape != wanted:
                raise RuntimeError(
                    f"The shape of the {mask.ndim}D attn_mask is {mask.shape}, but should be "
                    f"{wanted}."
                )
            bias = additive("attn_mask", mask, queries)
            bias = bias if mask.ndim == 2 else bias.unflatten(0, (batch, heads))
        if padding is None:
            return bias
        if padding.shape != (batch, source):
            raise AssertionError(
                f"Expected key_padding_mask of shape {(batch, source)}, but got {padding.shape}"
            )
        by_key = additive("key_padding_mask", padding, queries).reshape(batch, 1, 1, source)
        return by_key if bias is None else bias + by_key
