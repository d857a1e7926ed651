"""Layers that hold a matrix."""

from __future__ import annotations

import math

from ..._core.devices import DeviceLike
from ..._core.dtypes import DType
from ..._tensor import Tensor
from .. import functional as F
from .. import init
from .._functions.linear import padding_row
from ..parameter import Parameter
from .base import Layer

__all__ = ["Bilinear", "Embedding", "EmbeddingBag", "Identity", "Linear"]


def draw_by_fan_in(weight: Tensor, bias: Tensor | None) -> None:
    """The default for linear and convolutional layers: uniform within 1 / sqrt(fan_in)."""
    init.kaiming_uniform_(weight, a=math.sqrt(5))
    if bias is not None:
        fan_in, _ = init._calculate_fan_in_and_fan_out(weight)
        bound = 1 / math.sqrt(fan_in) if fan_in else 0
        init.uniform_(bias, -bound, bound)


def draw_within_root(layer: Layer, size: int) -> None:
    """The default for bilinear and recurrent layers: all uniform within 1 / sqrt(size)."""
    bound = 1 / math.sqrt(size) if size else 0
    for parameter in layer.parameters():
        init.uniform_(parameter, -bound, bound)


class Identity(Layer, torch_module="linear"):
    """Returns its input. It takes any arguments, so that it can stand in for another layer."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__()

    def forward(self, input: Tensor) -> Tensor:
        return input


class Linear(Layer, torch_module="linear"):
    """`input @ weight.T + bias`, with a weight of shape (out_features, in_features).

    Args:
        in_features: the size of the input's last dim.
        out_features: the size of the result's last dim.
        bias: whether to learn a number to add to each output.
        device, dtype: those of the weights.

    Shape (..., in_features) becomes a new tensor of shape (..., out_features). It fails if the last
    dim has another size, or the input has another dtype than the weights.

    >>> torch.nn.Linear(3, 2)(torch.ones(5, 3)).shape
    torch.Size([5, 2])
    """

    weight: Parameter
    bias: Parameter | None
    _shown_ = ("in_features", "out_features")

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.in_features = in_features
        self.out_features = out_features
        self._add_parameter_("weight", (out_features, in_features), device, dtype)
        self._add_parameter_("bias", (out_features,) if bias else None, device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draw new weights."""
        draw_by_fan_in(self.weight, self.bias)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return f"{super().extra_repr()}, bias={self.bias is not None}"


class Bilinear(Layer, torch_module="linear"):
    """`input1 @ weight[k] @ input2 + bias[k]`, for each of `out_features` matrices."""

    weight: Parameter
    bias: Parameter | None
    _shown_ = ("in1_features", "in2_features", "out_features")

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        if in1_features <= 0:
            raise ValueError(f"in1_features must be > 0, but got {in1_features}")
        self.in1_features = in1_features
        self.in2_features = in2_features
        self.out_features = out_features
        self._add_parameter_("weight", (out_features, in1_features, in2_features), device, dtype)
        self._add_parameter_("bias", (out_features,) if bias else None, device, dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draw new weights."""
        draw_within_root(self, self.in1_features)

    def forward(self, input1: Tensor, input2: Tensor) -> Tensor:
        return F.bilinear(input1, input2, self.weight, self.bias)

    def extra_repr(self) -> str:
        return f"{super().extra_repr()}, bias={self.bias is not None}"


class _Table(Layer):
    """A learnt vector for each id."""

    weight: Parameter

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__()
        self.num_embeddings = num_embeddings
        self.embedding_dim = embedding_dim
        self.padding_idx = padding_row(padding_idx, num_embeddings)
        self.max_norm = max_norm
        self.norm_type = norm_type
        self.scale_grad_by_freq = scale_grad_by_freq
        self.sparse = sparse
        if _weight is None:
            self._add_parameter_("weight", (num_embeddings, embedding_dim), device, dtype)
            self.reset_parameters()
            self.requires_grad_(not _freeze)
        elif _weight.shape == (num_embeddings, embedding_dim):
            self.weight = Parameter(_weight, not _freeze)
        else:
            raise AssertionError("Shape of weight does not match num_embeddings and embedding_dim")

    def reset_parameters(self) -> None:
        """Draw new vectors from the standard normal distribution."""
        init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self) -> None:
        if self.padding_idx is not None:
            init.zeros_(self.weight.detach()[self.padding_idx])


def _table_shape(embeddings: Tensor) -> tuple[int, int]:
    if embeddings.ndim != 2:
        raise AssertionError("Embeddings parameter is expected to be 2-dimensional")
    return embeddings.shape[0], embeddings.shape[1]


class Embedding(_Table, torch_module="sparse"):
    """A table with a learnt vector for each id. Row `padding_idx` starts as zeros and stays so.

    Args:
        num_embeddings: how many ids there are. They run from 0.
        embedding_dim: the length of each vector.
        padding_idx: an id whose vector is not learnt.
        max_norm, norm_type: shrink each vector that is looked up to at most this norm, of this
            order.
        scale_grad_by_freq: divide a row's gradient by how often the batch has its id.
        sparse: must be False.
        device, dtype: those of the table.

    Ids of shape (...) give a new tensor of shape (..., embedding_dim). It fails if they are floats,
    or one is negative or not less than `num_embeddings`.

    >>> torch.nn.Embedding(10, 4)(torch.tensor([[1, 9, 1]])).shape
    torch.Size([1, 3, 4])
    """

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
    ) -> Embedding:
        """A layer around an existing table, which is not learnt unless `freeze` is False."""
        settings = (padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)
        count, width = _table_shape(embeddings)
        return cls(count, width, *settings, embeddings, freeze)

    def forward(self, input: Tensor) -> Tensor:
        settings = (self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse)
        return F.embedding(input, self.weight, self.padding_idx, *settings)

    def extra_repr(self) -> str:
        defaults = {
            "padding_idx": None, "max_norm": None, "norm_type": 2, "scale_grad_by_freq": False,
            "sparse": False,
        }  # fmt: skip
        return f"{self.num_embeddings}, {self.embedding_dim}{self._changed_(defaults)}"


class EmbeddingBag(_Table, torch_module="sparse"):
    """An `Embedding` that gives one vector for each bag of ids, as `functional.embedding_bag` does.

    >>> torch.nn.EmbeddingBag(10, 4)(torch.tensor([7, 1, 2]), torch.tensor([0, 2])).shape
    torch.Size([2, 4])
    """

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Tensor | None = None,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
        device: DeviceLike | None = None,
        dtype: DType | None = None,
    ) -> None:
        settings = (padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)
        super().__init__(num_embeddings, embedding_dim, *settings, _weight, False, device, dtype)
        self.mode = mode
        self.include_last_offset = include_last_offset

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
    ) -> EmbeddingBag:
        """A layer around an existing table, which is not learnt unless `freeze` is False."""
        settings = (max_norm, norm_type, scale_grad_by_freq, mode, sparse, embeddings)
        count, width = _table_shape(embeddings)
        layer = cls(count, width, *settings, include_last_offset, padding_idx)
        return layer.requires_grad_(not freeze)

    def forward(
        self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None
    ) -> Tensor:
        settings = (self.max_norm, self.norm_type, self.scale_grad_by_freq, self.mode, self.sparse)
        bags = (per_sample_weights, self.include_last_offset, self.padding_idx)
        return F.embedding_bag(input, self.weight, offsets, *settings, *bags)

    def extra_repr(self) -> str:
        norms = self._changed_({"max_norm": None, "norm_type": 2, "scale_grad_by_freq": False})
        padding = self._changed_({"padding_idx": None})
        return f"{self.num_embeddings}, {self.embedding_dim}{norms}, mode={self.mode!r}{padding}"
