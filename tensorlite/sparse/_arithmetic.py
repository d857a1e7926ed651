"""Elementwise ops whose result is zero wherever their sparse operands are."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .._core.base import is_tensor
from .._core.casting import Number
from .._core.ordering import strided
from .._core.shape import broadcast
from .._kernels.sparse import interleave
from .._ops.arguments import Operand
from .._tensor import Tensor
from ._tensor import (
    SparseTensor,
    add_up,
    assemble,
    check_same_split,
    lookup,
    merged_parts,
    needs_dense,
    pick,
    sample,
    values_of,
)

Rule = Callable[..., Tensor]


def on_values(op: Rule, *, is_linear: bool = False) -> Rule:
    """The rule of an op that keeps 0 as 0. Unless it is linear, duplicates are added up first."""

    def rule(input: Tensor, *args: object, **kwargs: object) -> Tensor:
        if not isinstance(input, SparseTensor):
            raise needs_dense(op.__name__)
        pattern, values = (input._pattern, values_of(input)) if is_linear else merged_parts(input)
        result = op(values, *args, **kwargs)
        return input if result is values and is_linear else assemble(pattern, result)

    return rule


def _is_scalar(operand: Operand) -> bool:
    return not (isinstance(operand, SparseTensor) or (is_tensor(operand) and operand._shape))


def _check_alike(name: str, input: Tensor, other: Tensor) -> None:
    if input._shape != other._shape:
        raise RuntimeError(
            f"{name}: expected sizes of 'self' and 'other' to match, but {list(input._shape)} != "
            f"{list(other._shape)}. Sparse tensors do not broadcast: call to_dense() first."
        )
    if isinstance(input, SparseTensor) and isinstance(other, SparseTensor):
        check_same_split(input._pattern, other._pattern)
        if input.layout is not other.layout:
            raise RuntimeError(f"{name}: cannot mix the layouts {input.layout} and {other.layout}")


def _combine(op: Rule, input: Operand, other: Operand, alpha: Number) -> Tensor:
    """`add` or `sub`."""
    if not (is_tensor(input) and is_tensor(other)) or (input.is_sparse and other.layout is strided):
        raise RuntimeError(
            "add(sparse, dense) is not supported. Use add(dense, sparse) instead, or to_dense()."
        )
    _check_alike(op.__name__, input, other)
    if not (isinstance(input, SparseTensor) and isinstance(other, SparseTensor)):
        return op(input.to_dense(), other.to_dense(), alpha=alpha)
    ours, theirs = input._pattern, other._pattern
    pattern, left, right = ours, values_of(input), values_of(other)
    if not ours.has_entries_of(theirs):
        our_places, their_places = interleave(ours.keys(), theirs.keys())
        count = int(max(our_places.max(initial=-1), their_places.max(initial=-1))) + 1
        coordinates = np.empty((ours.sparse_dim, count), np.int64)
        coordinates[:, our_places] = ours.coordinates
        coordinates[:, their_places] = theirs.coordinates
        pattern = replace(ours, coordinates=coordinates)
        left, right = add_up(left, our_places, count), add_up(right, their_places, count)
    pattern = replace(pattern, ordered=ours.is_coalesced and theirs.is_coalesced)
    return assemble(pattern, op(left, right, alpha=alpha))


def add(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    return _combine(Tensor.add, input, other, alpha)


def sub(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    return _combine(Tensor.sub, input, other, alpha)


def mul(input: Operand, other: Operand) -> Tensor:
    if not isinstance(input, SparseTensor):
        return mul(other, input)
    pattern, values = input._pattern, values_of(input)
    if isinstance(other, SparseTensor):
        _check_alike("mul", input, other)
        theirs, factors = merged_parts(other)
        found, places = lookup(pattern, theirs)
        return assemble(pattern.keeping(found), pick(values, found) * pick(factors, places))
    if is_tensor(other) and other._shape:
        if broadcast(pattern.shape, other._shape) != pattern.shape:
            raise needs_dense("mul")
        other = sample(other.expand(pattern.shape), pattern)
    return assemble(pattern, values * other)


def div(input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    if not _is_scalar(other):
        raise RuntimeError(
            "Sparse division requires a scalar or zero-dim dense tensor divisor: call to_dense()"
        )
    rule = on_values(Tensor.div, is_linear=rounding_mode is None)
    return rule(input, other, rounding_mode=rounding_mode)


def pow(input: Operand, exponent: Operand) -> Tensor:
    if is_tensor(exponent) or exponent == 0:
        raise RuntimeError(
            "pow: a sparse tensor can only be raised to a nonzero number: call to_dense() first"
        )
    return on_values(Tensor.pow)(input, exponent)
