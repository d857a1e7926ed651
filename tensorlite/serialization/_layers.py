"""Whole layers in a file. Some of PyTorch's have attributes that ours do without."""

from __future__ import annotations

from .. import nn
from ..nn._functions.convolution import same_padding
from ._archive import UnreadableError


def implied_attributes(layer: nn.Module) -> dict[str, object]:
    """What PyTorch's class must find on `layer` to do as ours does."""
    if isinstance(layer, (nn.Conv1d, nn.Conv2d)):
        return {
            "transposed": False,
            "output_padding": (0,) * len(layer.kernel_size),
            "_reversed_padding_repeated_twice": _pad_amounts(layer),
        }
    if isinstance(layer, nn.MultiheadAttention):
        return {
            "_qkv_same_embed_dim": layer.kdim == layer.vdim == layer.embed_dim,
            "bias_k": None,
            "bias_v": None,
            "add_zero_attn": False,
        }
    if isinstance(layer, nn.TransformerEncoderLayer):
        return {"activation_relu_or_gelu": 0}  # this and the next only switch off shortcuts
    if isinstance(layer, nn.TransformerEncoder):
        return {"enable_nested_tensor": False, "use_nested_tensor": False, "mask_check": True}
    if isinstance(layer, nn.ReLU6):
        return {"min_val": 0.0, "max_val": 6.0}
    if isinstance(layer, (nn.ZeroPad1d, nn.ZeroPad2d)):
        return {"value": 0.0}
    return {}


def _pad_amounts(layer: nn.Conv1d | nn.Conv2d) -> list[int]:
    """A convolution's padding, as `pad` takes it."""
    if layer.padding == "same":
        return list(same_padding(layer.kernel_size, layer.dilation))
    padding = (0,) * len(layer.kernel_size) if isinstance(layer.padding, str) else layer.padding
    return [amount for amount in reversed(padding) for _ in range(2)]


def check_supported(loaded: object) -> None:
    """Refuse a layer of PyTorch's with an option that ours would ignore."""
    if isinstance(loaded, nn.MultiheadAttention) and (
        getattr(loaded, "add_zero_attn", False) or getattr(loaded, "bias_k", None) is not None
    ):
        raise UnreadableError("it needs add_bias_kv or add_zero_attn, which tensorlite lacks")
