"""Mistakes that raise no error. Each check gives a sentence for the learner, or None."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType
from typing import TYPE_CHECKING

import numpy as np

from ..._core.casting import encode, integer_range
from ..._core.devices import CPU, move
from ..._core.dtypes import DType, Kind, float64
from ..._core.limits import FloatLimits
from ...candle._dtype import STORAGE_ONLY
from ...candle._operands import Wrapper
from .calls import CASTS, Call, names
from .record import Effect
from .source import Place, names_in
from .tensors import core_of, dtype_name, memory_id, node_of, numbers_of
from .variables import listed, tensor_variables, variables

if TYPE_CHECKING:
    from .tensors import Operand

# A column and a row

_LOSSES = names(
    "mse_loss l1_loss smooth_l1_loss huber_loss kl_div margin_ranking_loss poisson_nll_loss "
    "gaussian_nll_loss hinge_embedding_loss soft_margin_loss"
)
_DIFFERENCES = names("sub rsub broadcast_sub dist")
_PRODUCTS = names("mul div broadcast_mul broadcast_div xlogy")  # as in `loss = -y * p.log()`
_MAKES_A_COLUMN = re.compile(r"\b(None|newaxis|unsqueeze|view|reshape)\b")


def grown_difference(call: Call, place: Place | None) -> str | None:
    """`(n,)` less `(n, 1)` is `(n, n)`, which is seldom what a difference or a loss is for."""
    if len(call.inputs) < 2:
        return None
    first, second = (core_of(tensor)._shape for tensor in call.inputs[:2])
    row, column = sorted((first, second), key=len)
    if len(row) != 1 or row[0] < 2 or column != (*row, 1):
        return None
    nodes = place.arguments(len(call.args)) if place else []
    node = nodes[column == second] if len(nodes) > 1 else None
    name = ast.unparse(node) if node else ""
    is_on_purpose = _MAKES_A_COLUMN.search(name) or len(set(map(memory_id, call.inputs[:2]))) == 1
    is_suspect = call.name in _DIFFERENCES or (call.name in _PRODUCTS and _is_in_a_loss(place))
    if call.name not in _LOSSES and (is_on_purpose or not is_suspect):
        return None  # as in `x[:, None] - x`
    if isinstance(node, (ast.Name, ast.Call, ast.Attribute)) and len(name) <= 24:
        remedy = f"use {name}.squeeze(1)"
    else:
        remedy = f"call squeeze(1) on the {column} one"
    return (
        f"{first} and {second} broadcast to {row * 2}, so every element is paired with every "
        f"other. For {row[0]} pairs, {remedy}."
    )


def _is_in_a_loss(place: Place | None) -> bool:
    """Whether the line sets a variable, or is in a function, that has "loss" in its name."""
    if place is None:
        return False
    assigned = re.match(r"(\w+)\s*[-+]?=", place.statement.lines[0])
    return "loss" in f"{place.code.co_qualname} {assigned and assigned[1]}".lower()


# NaN

# These only move values, or leave them unset.
_NO_ARITHMETIC = CASTS | names(
    "__setitem__ copy_ fill_ set_ set const_set slice_set masked_fill masked_fill_ index_put_ "
    "index_fill index_fill_ fill_diagonal_ where pad empty_like full_like resize_ resize_as_ new "
    "new_empty new_empty_strided new_full new_tensor requires_grad_ detach_"
)
_CAUSES = {
    **dict.fromkeys(names("log log2 log10 log1p"), "it took the logarithm of a negative number"),
    **dict.fromkeys(names("sqrt rsqrt"), "it took the root of a negative number"),
    **dict.fromkeys(names("pow powf"), "it raised a negative number to a fractional power"),
    **dict.fromkeys(
        names("div true_divide times_reciprocal broadcast_div __truediv__"), "it divided 0 by 0"
    ),
    **dict.fromkeys(names("asin acos"), "its input is not between -1 and 1"),
    **dict.fromkeys(names("std var"), "it needs at least two elements"),
    **dict.fromkeys(names("mean mean_all"), "it has no elements to average"),
}


def has_nan(tensor: Operand) -> bool:
    if not core_of(tensor)._dtype.is_floating_point:
        return False
    numbers = numbers_of(tensor)
    # A maximum passes NaN on, and unlike `isnan` it allocates nothing.
    return bool(numbers.size) and math.isnan(np.maximum.reduce(numbers, None))


def computes(call: Call) -> bool:
    """Whether the op could make a NaN out of numbers."""
    return bool(call.inputs) and call.name not in _NO_ARITHMETIC


def was_given_nan(call: Call) -> bool:
    numbers = [
        v for v in (*call.args, *call.kwargs.values()) if isinstance(v, (float, np.floating))
    ]
    return any(map(math.isnan, numbers)) or any(map(has_nan, call.inputs))


def first_nan(call: Call, output: Operand) -> str:
    """For an op whose `output` has a NaN, and whose inputs had none."""
    cause = _CAUSES.get(call.name)
    if call.effect is not Effect.WRITE and any(
        np.isinf(numbers_of(tensor)).any() for tensor in call.inputs
    ):
        cause = "its input holds an infinity"
        if "softmax" in call.name:
            cause = "a whole row is -inf, as when a mask hides all of it, or a score is inf"
    return f"The first NaN is made here{_how_many_nans(output)}{f': {cause}' * bool(cause)}."


def _how_many_nans(tensor: Operand) -> str:
    numbers = numbers_of(tensor)
    count = int(np.isnan(numbers).sum())
    return f", in {count:,} of {numbers.size:,} elements" if numbers.size > 1 else ""


# Casts

_CONVERSIONS = CASTS | names("tensor as_tensor copy_ __setitem__")


def lossy_cast(call: Call) -> str | None:
    """A value that its new dtype cannot hold. Rounding and dropping a fraction are expected."""
    if call.name not in _CONVERSIONS or not call.outputs:
        return None
    if (values := _cast_values(call)) is None or not values.size:
        return None
    dtype = core_of(call.outputs[0])._dtype
    if dtype._kind is Kind.INTEGER:
        low, high = integer_range(dtype)
        if low - 1 < values.min().item() and values.max().item() < high + 1:
            return None
        values = move(values, CPU)
        is_float = values.dtype.kind == "f"
        whole = np.trunc(values.astype(np.float64)) if is_float else values
        lost = values[~((whole >= low) & (whole < high + 1))]
        verb, limits = "clamped" if is_float else "wrapped round", f"{low} to {high}"
    elif dtype.is_floating_point and dtype is not float64 and dtype not in STORAGE_ONLY:
        facts = FloatLimits(dtype)
        if -facts.max <= values.min().item() and values.max().item() <= facts.max:
            return None
        values = move(values, CPU)
        half_step = 2.0 ** math.floor(math.log2(facts.max)) * facts.eps / 2
        lost = values[np.isfinite(values) & (abs(values.astype(float)) >= facts.max + half_step)]
        verb, limits = "overflowed", f"up to {facts.max:g}"
    else:
        return None
    if not lost.size:
        return None
    share = f" {lost.size:,} of {values.size:,} values" * (values.size > 1)
    return (
        f"The cast {verb}{share}: {_digits(lost[0].item())} became {_stored(lost[:1], dtype)}. "
        f"{dtype_name(call.outputs[0])} holds {limits}."
    )


def _cast_values(call: Call) -> np.ndarray | None:
    """The numbers that the op converted to its result's dtype, if it did."""
    if call.name in ("tensor", "as_tensor") and not call.inputs and "dtype" in call.kwargs:
        with suppress(TypeError, ValueError, RuntimeError):  # data that only we can read
            data = np.asarray(call.args[0] if call.args else ())
            return data if data.dtype.kind in "iuf" else None
    sources = call.inputs[:1]
    if call.name in ("copy_", "__setitem__"):
        position = 1 if call.name == "copy_" else 2
        sources = [t for t in call.inputs if any(t is v for v in call.args[position:][:1])]
    if sources and core_of(sources[0])._dtype is not core_of(call.outputs[0])._dtype:
        return numbers_of(sources[0])
    return None


def _stored(values: np.ndarray, dtype: DType) -> str:
    stored = encode(values, dtype)
    return _digits((stored if dtype._codec is None else dtype._codec.decode(stored)).item())


def _digits(number: float) -> str:
    return f"{number:g}" if isinstance(number, float) else str(number)


# Gradients that stop

_DETACHES = names(
    "detach as_detached_tensor from_tensor to_torch zeros_like ones_like empty_like rand_like "
    "randn_like sorted_nodes"
)


def cut_gradient(call: Call) -> str | None:
    """Some ops of the dialect pass no gradient, and whatever is before them never learns."""
    output = call.result
    if (
        isinstance(output, Wrapper)
        and output._core._dtype.is_floating_point
        and call.name not in _DETACHES
        and node_of(output) is None
        and any(node_of(t) and core_of(t)._dtype.is_floating_point for t in call.inputs)
    ):
        return f"{call.name} passes no gradient, so backward will not reach its input this way."
    return None


# Writes


class Bystanders:
    """The variables that share storage with what a line is about to write, but are not named in it.

    Their values are compared, because sharing a storage does not mean sharing an element.
    """

    def __init__(
        self, targets: Sequence[Operand], place: Place, frames: Sequence[FrameType]
    ) -> None:
        held = tensor_variables(variables(frames))
        memory = set(map(memory_id, targets))
        written = _written_names(place)
        self.written = next((n for n in held if n in written and memory_id(held[n]) in memory), "")
        # A loop over tensors names each of them twice, and is there to change them.
        is_loop = self.written in place.loop_variables
        intended = {id(tensor) for tensor in targets if is_loop or _is_parameter(tensor)}
        if self.written and (is_loop or _is_parameter(held[self.written])):
            intended |= {id(held[self.written]), id(core_of(held[self.written])._base)}
        self._watched = {
            name: (tensor, _fingerprint(tensor))
            for name, tensor in held.items()
            if memory_id(tensor) in memory
            and name not in written | place.loop_variables
            and id(tensor) not in intended
        }
        self._copier = "copy" if any(isinstance(t, Wrapper) for t in targets) else "clone"
        self._has_source = place.node is not None
        self._held = held.get(self.written)
        self.size = sum(numbers_of(tensor).size for tensor, _ in self._watched.values())

    def complaint(self) -> str | None:
        """After the write."""
        changed = [n for n, (tensor, old) in self._watched.items() if _fingerprint(tensor) != old]
        remedy = f"Use {self._copier}() for a separate tensor."
        if not self._has_source:  # then any one of them may be the one that was meant
            return f"This changed {listed(changed)} at once. {remedy}" if changed[1:] else None
        if not changed:
            return None
        if changed[1:]:
            link = "share storage with"
        else:
            is_same = self._watched[changed[0]][0] is self._held
            link = "is another name for" if is_same else "shares storage with"
        target = self.written or "what was written"
        return f"This also changed {listed(changed)}, which {link} {target}. {remedy}"


def _written_names(place: Place) -> set[str]:
    match place.node:
        case ast.AugAssign(target) | ast.Subscript(target):
            return _root_names(target)
        case ast.Call(ast.Attribute(receiver, name)) if name.endswith(("_", "set")):
            return _root_names(receiver) | set().union(*map(_root_names, place.operand_nodes()[:2]))
    return set() if place.node is None else names_in(place.node)


def _root_names(node: ast.expr) -> set[str]:
    """`x`, for `x.T[i]`."""
    match node:
        case ast.Attribute(value) | ast.Subscript(value) | ast.Call(ast.Attribute(value), []):
            return _root_names(value)
    return names_in(node)


def _is_parameter(tensor: Operand) -> bool:
    node = node_of(tensor)
    return node is not None and not node.targets


def _fingerprint(tensor: Operand) -> int:
    return hash(move(numbers_of(tensor), CPU).tobytes())
