"""`Linear` and `Embedding`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Self

from ..._core.tracebacks import entry_point
from .._elementwise import reciprocal
from .._errors import CompileError
from .._formatting import as_struct
from .._operands import read_flag
from .._shape import read_size
from .._tensor import Tensor
from ._arguments import expect, read_bias, read_tensor
from ._module import Module
from ._var_builder import VarBuilder
from .init import DEFAULT_KAIMING_NORMAL, Init


def _refuse_sizes(layer: Module, weight: object) -> None:
    """For a call in PyTorch's style, such as `Linear(3, 2)`."""
    if not isinstance(weight, Tensor):
        name = type(layer).__name__
        raise CompileError(
            f"Candle has no `{name}(sizes)`: use {name}.new with tensors, or the function in lower "
            "case with sizes and a VarBuilder"
        )


@dataclass(frozen=True, eq=False)
class Affine(Module):
    """What the layers with a weight and an optional bias share."""

    _weight: Tensor
    _bias: Tensor | None

    def __post_init__(self) -> None:
        _refuse_sizes(self, self._weight)

    def __repr__(self) -> str:
        return as_struct(self)

    def weight(self) -> Tensor:
        """The weight."""
        return self._weight

    def bias(self) -> Tensor | None:
        """The bias, or None."""
        return self._bias


def default_weight(op: str, vb: VarBuilder, *shape: int) -> Tensor:
    """The tensor called "weight". A new one is Kaiming-normal, where PyTorch's is uniform."""
    return expect(op, vb, VarBuilder).get_with_hints(shape, "weight", DEFAULT_KAIMING_NORMAL)


def default_bias(vb: VarBuilder, inputs: int, outputs: int) -> Tensor:
    """The tensor called "bias"."""
    bound = reciprocal(math.sqrt(inputs))
    return vb.get_with_hints(outputs, "bias", Init.Uniform(-bound, bound))


class Linear(Affine):
    """`xs.matmul(weight.t())` plus the bias, for an input of rank 2, 3 or 4.

    >>> Linear.new(Tensor.new([[1., 10.]]), None).forward(Tensor.new([[2., 3.]])).to_vec2()
    [[32.0]]
    """

    @classmethod
    def new(cls, weight: Tensor, bias: Tensor | None) -> Self:
        """A layer with a weight of shape (out, in)."""
        return cls(read_tensor("Linear.new", weight), read_bias("Linear.new", bias))

    def forward(self, xs: Tensor) -> Tensor:
        """Map the last dim from `in` to `out` features."""
        dims = read_tensor("forward", xs).dims()
        if len(dims) not in (3, 4):
            ys = xs.matmul(self._weight.t())
        elif xs.is_contiguous():
            rows = xs.reshape((math.prod(dims[:-1]), dims[-1]))
            ys = rows.matmul(self._weight.t()).reshape((*dims[:-1], ()))
        else:
            ys = xs.matmul(self._weight.broadcast_left(dims[:-2]).t())
        return ys if self._bias is None else ys.broadcast_add(self._bias)


@entry_point
def linear(in_dim: int, out_dim: int, vb: VarBuilder) -> Linear:
    """A `Linear` with the tensors "weight" and "bias" of `vb`."""
    return Linear(default_weight("linear", vb, out_dim, in_dim), default_bias(vb, in_dim, out_dim))


@entry_point
def linear_no_bias(in_dim: int, out_dim: int, vb: VarBuilder) -> Linear:
    """A `Linear` with only the tensor "weight" of `vb`."""
    return Linear(default_weight("linear_no_bias", vb, out_dim, in_dim), None)


@entry_point
def linear_b(in_dim: int, out_dim: int, bias: bool, vb: VarBuilder) -> Linear:
    """`linear` if `bias`, else `linear_no_bias`."""
    return (linear if read_flag("linear_b", bias) else linear_no_bias)(in_dim, out_dim, vb)


@dataclass(frozen=True, eq=False)
class Embedding(Module):
    """A table with a row for each id."""

    _embeddings: Tensor
    _hidden_size: int

    __repr__ = as_struct

    def __post_init__(self) -> None:
        _refuse_sizes(self, self._embeddings)

    @classmethod
    def new(cls, embeddings: Tensor, hidden_size: int) -> Self:
        """A layer with a table of shape (ids, hidden_size)."""
        op = "Embedding.new"
        return cls(read_tensor(op, embeddings), read_size(op, hidden_size))

    def embeddings(self) -> Tensor:
        """The table."""
        return self._embeddings

    def hidden_size(self) -> int:
        """The length of a row."""
        return self._hidden_size

    def forward(self, xs: Tensor) -> Tensor:
        """The row of each id, along a new last dim."""
        rows = self._embeddings.index_select(read_tensor("forward", xs).flatten_all(), 0)
        return rows.reshape((*xs.dims(), self._hidden_size))


@entry_point
def embedding(in_size: int, out_size: int, vb: VarBuilder) -> Embedding:
    """An `Embedding` with the tensor "weight" of `vb`. A new one is standard normal."""
    expect("embedding", vb, VarBuilder)
    table = vb.get_with_hints((in_size, out_size), "weight", Init.Randn(0.0, 1.0))
    return Embedding.new(table, out_size)
