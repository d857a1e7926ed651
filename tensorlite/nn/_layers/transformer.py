"""The transformer's encoder and decoder."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable

from ... import full
from ..._autograd.graph import tracking
from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._tensor import Tensor
from .. import functional as F
from .. import init
from .._module.containers import ModuleList
from ..module import Module
from .activations import GELU, ReLU
from .attention import MultiheadAttention, additive
from .base import Layer
from .dropout import Dropout
from .linear import Linear
from .normalization import LayerNorm

__all__ = [
    "Transformer", "TransformerDecoder", "TransformerDecoderLayer", "TransformerEncoder",
    "TransformerEncoderLayer",
]  # fmt: skip

Step = Callable[[Tensor], Tensor]


class _Block(Layer):
    """Attention steps, then a feed-forward step. Each has a norm, a dropout and a residual path."""

    _attentions_: tuple[str, ...]
    self_attn: MultiheadAttention
    dropout1: Dropout
    dropout2: Dropout

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str | Step = F.relu,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        if isinstance(activation, str):
            if activation not in ("relu", "gelu"):
                raise RuntimeError(f"activation should be relu/gelu, not {activation}")
            activation = F.relu if activation == "relu" else F.gelu
        for name in self._attentions_:
            attention = MultiheadAttention(
                d_model, nhead, dropout, bias, batch_first=batch_first, device=device, dtype=dtype
            )
            self.add_module(name, attention)
        self.linear1 = Linear(d_model, dim_feedforward, bias, device, dtype)
        self.dropout = Dropout(dropout)
        self.linear2 = Linear(dim_feedforward, d_model, bias, device, dtype)
        self.norm_first = norm_first
        numbers = range(1, len(self._attentions_) + 2)
        for number in numbers:
            norm = LayerNorm(d_model, layer_norm_eps, bias=bias, device=device, dtype=dtype)
            self.add_module(f"norm{number}", norm)
        for number in numbers:
            self.add_module(f"dropout{number}", Dropout(dropout))
        self.activation = activation

    def _sa_block(
        self,
        x: Tensor,
        attn_mask: Tensor | None,
        key_padding_mask: Tensor | None,
        is_causal: bool = False,
    ) -> Tensor:
        """The self-attention step."""
        attended = _attend(self.self_attn, x, x, attn_mask, key_padding_mask, is_causal)
        result: Tensor = self.dropout1(attended)
        return result

    def _ff_block(self, x: Tensor) -> Tensor:
        """The feed-forward step."""
        last_dropout = getattr(self, f"dropout{len(self._attentions_) + 1}")
        result: Tensor = last_dropout(self.linear2(self.dropout(self.activation(self.linear1(x)))))
        return result

    def _run_(self, x: Tensor, *steps: Step) -> Tensor:
        for number, step in enumerate(steps, 1):
            norm = getattr(self, f"norm{number}")
            x = x + step(norm(x)) if self.norm_first else norm(x + step(x))
        return x


def _attend(
    attention: MultiheadAttention,
    x: Tensor,
    source: Tensor,
    mask: Tensor | None,
    padding: Tensor | None,
    is_causal: bool | None,
) -> Tensor:
    result: Tensor = attention(
        x,
        source,
        source,
        key_padding_mask=padding,
        need_weights=False,
        attn_mask=mask,
        is_causal=bool(is_causal),
    )[0]
    return result


def _as_floats(name: str, mask: Tensor | None, like: Tensor) -> Tensor | None:
    """An encoder's masks reach its layers, which may be the user's, as numbers to add."""
    return None if mask is None else additive(name, mask, like)


def _hides_the_future(mask: Tensor | None, hint: bool | None) -> bool:
    """The `is_causal` hint, or without one, whether `mask` is exactly the causal mask."""
    if hint is not None or mask is None or mask.ndim != 2 or mask.is_meta:
        return bool(hint)
    causal = Transformer.generate_square_subsequent_mask(len(mask), mask.device)
    return mask.equal(causal.to(mask.dtype))


class TransformerEncoderLayer(_Block, torch_module="transformer"):
    """Self-attention, then a feed-forward network."""

    _attentions_ = ("self_attn",)

    def _activation_code_(self) -> int:
        """PyTorch's number for the activation: 1 for ReLU, 2 for GELU, and 0 for any other."""
        if self.activation is F.relu or isinstance(self.activation, ReLU):
            return 1
        return 2 if self.activation is F.gelu or isinstance(self.activation, GELU) else 0

    def forward(
        self,
        src: Tensor,
        src_mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        is_causal: bool = False,
    ) -> Tensor:
        mask = _as_floats("src_mask", src_mask, src)
        padding = _as_floats("src_key_padding_mask", src_key_padding_mask, src)
        return self._run_(
            src, lambda x: self._sa_block(x, mask, padding, is_causal=is_causal), self._ff_block
        )


class TransformerDecoderLayer(_Block, torch_module="transformer"):
    """Self-attention, attention to the encoder's output, then a feed-forward network."""

    _attentions_ = ("self_attn", "multihead_attn")
    multihead_attn: MultiheadAttention

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        tgt_is_causal: bool = False,
        memory_is_causal: bool = False,
    ) -> Tensor:
        return self._run_(
            tgt,
            lambda x: self._sa_block(x, tgt_mask, tgt_key_padding_mask, tgt_is_causal),
            lambda x: self._mha_block(
                x, memory, memory_mask, memory_key_padding_mask, memory_is_causal
            ),
            self._ff_block,
        )

    def _mha_block(
        self,
        x: Tensor,
        mem: Tensor,
        attn_mask: Tensor | None,
        key_padding_mask: Tensor | None,
        is_causal: bool = False,
    ) -> Tensor:
        """The step that attends to the encoder's output."""
        attended = _attend(self.multihead_attn, x, mem, attn_mask, key_padding_mask, is_causal)
        result: Tensor = self.dropout2(attended)
        return result


class _Stack(Layer):
    """Copies of one layer, which start with the same weights, and an optional final norm."""

    def __init__(self, layer: Module, num_layers: int, norm: Module | None) -> None:
        super().__init__()
        self.layers = ModuleList(copy.deepcopy(layer) for _ in range(num_layers))
        self.num_layers = num_layers
        self.norm = norm

    def _run_(
        self, x: Tensor, *args: Tensor, skipped: Tensor | None = None, **options: object
    ) -> Tensor:
        for layer in self.layers:
            x = layer(x, *args, **options)
        if skipped is not None:
            x = x.masked_fill(skipped.unsqueeze(-1), 0)
        return x if self.norm is None else self.norm(x)


class TransformerEncoder(_Stack, torch_module="transformer"):
    """A stack of encoder layers.

    In evaluation without gradients, PyTorch skips the padding at the ends of the sequences if the
    layer is of the standard kind, and gives zeros there. So does this, if `enable_nested_tensor`.
    """

    def __init__(
        self,
        encoder_layer: Module,
        num_layers: int,
        norm: Module | None = None,
        enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__(encoder_layer, num_layers, norm)
        self.enable_nested_tensor = enable_nested_tensor
        self.mask_check = mask_check
        self.use_nested_tensor = (
            enable_nested_tensor
            and isinstance(encoder_layer, TransformerEncoderLayer)
            and encoder_layer._activation_code_() > 0
            and not encoder_layer.norm_first
            and encoder_layer.self_attn.batch_first
            and encoder_layer.self_attn.in_proj_bias is not None
            and encoder_layer.self_attn.num_heads % 2 == 0
        )

    def _skipped_(self, src: Tensor, padding: Tensor | None) -> Tensor | None:
        """The positions that come out as zeros, if any do."""
        if padding is None or not self.use_nested_tensor or (src.ndim, padding.ndim) != (3, 2):
            return None
        if self.layers[0].training or tracking(src, *self.layers[0].parameters()):
            return None
        is_padded = padding.bool()
        has_gaps = (is_padded[:, :-1] & ~is_padded[:, 1:]).any()
        return None if has_gaps else is_padded

    def forward(
        self,
        src: Tensor,
        mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        is_causal: bool | None = None,
    ) -> Tensor:
        src_mask = _as_floats("mask", mask, src)
        return self._run_(
            src,
            skipped=self._skipped_(src, src_key_padding_mask) if mask is None else None,
            src_mask=src_mask,
            src_key_padding_mask=_as_floats("src_key_padding_mask", src_key_padding_mask, src),
            is_causal=_hides_the_future(src_mask, is_causal),
        )


class TransformerDecoder(_Stack, torch_module="transformer"):
    """A stack of decoder layers."""

    def __init__(self, decoder_layer: Module, num_layers: int, norm: Module | None = None) -> None:
        super().__init__(decoder_layer, num_layers, norm)

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        return self._run_(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=_hides_the_future(tgt_mask, tgt_is_causal),
            memory_is_causal=memory_is_causal,
        )


class Transformer(Layer, torch_module="transformer"):
    """An encoder, and a decoder that attends to its output."""

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str | Step = F.relu,
        custom_encoder: Module | None = None,
        custom_decoder: Module | None = None,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        settings = (
            d_model, nhead, dim_feedforward, dropout, activation, layer_norm_eps, batch_first,
            norm_first, bias, device, dtype,
        )  # fmt: skip
        norm = LayerNorm(d_model, layer_norm_eps, bias=bias, device=device, dtype=dtype)
        if custom_encoder is None:
            encoding = TransformerEncoderLayer(*settings)
            custom_encoder = TransformerEncoder(encoding, num_encoder_layers, norm)
        if custom_decoder is None:
            decoding = TransformerDecoderLayer(*settings)
            custom_decoder = TransformerDecoder(decoding, num_decoder_layers, copy.deepcopy(norm))
        self.encoder = custom_encoder
        self.decoder = custom_decoder
        self.d_model = d_model
        self.nhead = nhead
        self.batch_first = batch_first
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for parameter in self.parameters():
            if parameter.ndim > 1:
                init.xavier_uniform_(parameter)

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Tensor | None = None,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        src_is_causal: bool | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Tensor:
        if src.size(-1) != self.d_model or tgt.size(-1) != self.d_model:
            raise RuntimeError("the feature number of src and tgt must be equal to d_model")
        memory = self.encoder(
            src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal
        )
        output: Tensor = self.decoder(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=tgt_is_causal,
            memory_is_causal=memory_is_causal,
        )
        return output

    @staticmethod
    def generate_square_subsequent_mask(
        sz: int, device: DeviceLike | None = None, dtype: DType | None = None
    ) -> Tensor:
        """The mask that hides the future: -inf above the diagonal, and 0 elsewhere."""
        return full((sz, sz), -math.inf, device=device, dtype=dtype).triu(1)
