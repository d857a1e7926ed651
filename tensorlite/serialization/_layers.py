"""Whole layers in a file. Some of PyTorch's have attributes that ours do without."""

from __future__ import annotations

from .. import nn
from ..nn._layers.convolution import _ConvNd
from ._archive import UnreadableError


def implied_attributes(layer: nn.Module) -> dict[str, object]:
    """What PyTorch's class must find on `layer` to do as ours does."""
    if isinstance(layer, _ConvNd):
        names = ("_reversed_padding_repeated_twice", "transposed")
        return {name: getattr(layer, name) for name in names}
    if isinstance(layer, nn.RNNBase):
        return {name: getattr(layer, name) for name in ("_flat_weights", "_flat_weights_names")}
    if isinstance(layer, nn.MultiheadAttention):
        return {
            "_qkv_same_embed_dim": layer.kdim == layer.vdim == layer.embed_dim,
            "bias_k": None,
            "bias_v": None,
            "add_zero_attn": False,
        }
    if isinstance(layer, nn.TransformerEncoderLayer):
        return {"activation_relu_or_gelu": layer._activation_code_()}
    if isinstance(layer, nn.ParameterList):
        return {"_size": len(layer)}
    if isinstance(layer, nn.ReLU6):
        return {"min_val": 0.0, "max_val": 6.0}
    if isinstance(layer, (nn.ZeroPad1d, nn.ZeroPad2d, nn.ZeroPad3d)):
        return {"value": 0.0}
    return {}


def check_supported(loaded: object) -> None:
    """Refuse a layer of PyTorch's with an option that ours would ignore."""
    if isinstance(loaded, nn.MultiheadAttention) and (
        getattr(loaded, "add_zero_attn", False) or getattr(loaded, "bias_k", None) is not None
    ):
        raise UnreadableError("it needs add_bias_kv or add_zero_attn, which tensorlite lacks")
