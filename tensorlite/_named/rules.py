"""What each op does to names. An op that is not listed here refuses a named tensor.

A rule takes the call, with dims already turned into positions, and gives the result's names. It
runs before the op, so a clash changes nothing. Names line up with the result from the right.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsIndex, cast

from .._core.base import is_tensor
from .._core.shape import Dims, Names, spread_ints, wrap_dim, wrap_dims
from .._tensor import Tensor
from .names import is_ellipsis, of_product, unify


@dataclass
class Call:
    """An op's arguments by name, and the tensors among them in order, without `out`."""

    arguments: dict[str, object]
    tensors: list[Tensor]

    @property
    def names(self) -> Names:
        return self.tensors[0].names

    def dim(self, key: str) -> int:
        return wrap_dim(cast("int", self.arguments[key]), len(self.names))

    def dims(self, key: str, spread: str | None = None) -> tuple[int, ...]:
        """The dims that one argument, or else `*spread`, lists. No dims at all means every dim."""
        given = self.arguments[key]
        if spread and self.arguments[spread]:
            given = spread_ints(key, cast("tuple[Dims, ...]", self.arguments[spread]))
        if given is None or isinstance(given, bool) or given in ((), []):  # `var(False)`
            return tuple(range(len(self.names)))
        return wrap_dims(cast("Dims", given), len(self.names))

    def without(self, dims: tuple[int, ...]) -> Names:
        return tuple(name for dim, name in enumerate(self.names) if dim not in dims)


Rule = Callable[[Call], Names | None]  # None: this form of the call has no rule


def _nameless(call: Call) -> Names:
    return ()


def _kept(call: Call) -> Names:
    return call.names


def _unified(call: Call) -> Names:
    return unify(*[tensor.names for tensor in call.tensors])


def _selected(call: Call) -> Names | None:
    return None if any(index.has_names() for index in call.tensors[1:]) else call.names


def _inserted(call: Call) -> Names:
    """`index_add(input, dim, index, source)`: the index lines up with nothing."""
    return unify(call.names, call.tensors[-1].names)


def _compared(call: Call) -> Names:
    _unified(call)
    return ()


def _joined(call: Call) -> Names:
    return unify(*[tensor.names for tensor in call.tensors], action="cat")


def _reduced(call: Call) -> Names:
    return call.names if call.arguments.get("keepdim") else call.without(call.dims("dim"))


def _extreme(call: Call) -> Names:
    """`max(x, dim)` reduces, and `max(x, y)` is pointwise."""
    return _unified(call) if len(call.tensors) > 1 else _reduced(call)


def _squeezed(call: Call) -> Names:
    shape = call.tensors[0].shape
    return call.without(tuple(dim for dim in call.dims("dim", "dims") if shape[dim] == 1))


def _unsqueezed(call: Call) -> Names:
    dim = wrap_dim(cast("int", call.arguments["dim"]), len(call.names) + 1)
    return (*call.names[:dim], None, *call.names[dim:])


def _transposed(call: Call) -> Names:
    first, second = call.dim("dim0"), call.dim("dim1")
    swap = {first: second, second: first}
    return tuple(call.names[swap.get(dim, dim)] for dim in range(len(call.names)))


def _reversed(call: Call) -> Names:
    return call.names[::-1]


def _last_two_swapped(call: Call) -> Names:
    return call.names[:-2] + call.names[-2:][::-1]


def _permuted(call: Call) -> Names:
    return tuple(call.names[dim] for dim in call.dims("dims", "order"))


def _moved(call: Call) -> Names:
    moved = call.dims("source")
    names = list(call.without(moved))
    for place, dim in sorted(zip(call.dims("destination"), moved, strict=False)):
        names.insert(place, call.names[dim])
    return tuple(names)


def _diagonal(call: Call) -> Names:
    return (*call.without((call.dim("dim1"), call.dim("dim2"))), None)


def _product(call: Call) -> Names:
    *added, left, right = (tensor.names for tensor in call.tensors)
    return unify(*added, of_product(left, right))


def _linear(call: Call) -> Names:
    input, weight, *bias = (tensor.names for tensor in call.tensors)
    return unify(of_product(input, weight[::-1]), *bias)


def _is_position(item: object) -> bool:
    is_number = isinstance(item, SupportsIndex) and not isinstance(item, bool)
    return (
        is_number and not getattr(item, "ndim", 0) and "bool" not in str(getattr(item, "dtype", ""))
    )


def _indexed(call: Call) -> Names | None:
    """A position removes its dim and a slice keeps it. Lists and masks have no rule."""
    key = call.arguments["key"]
    items = key if isinstance(key, tuple) else (key,)
    consumed = sum(item is not None and not is_ellipsis(item) for item in items)
    remaining, names = list(call.names), cast("list[str | None]", [])
    for item in items:
        if item is None:
            names.append(None)
            continue
        if not (item is ... or isinstance(item, slice) or _is_position(item)):
            return None
        count = max(len(call.names) - consumed, 0) if item is ... else 1
        names += [] if _is_position(item) else remaining[:count]
        del remaining[:count]
    return (*names, *remaining)


def _assigned(call: Call) -> Names | None:
    key, value = call.arguments["key"], call.arguments["value"]
    value_names = value.names if is_tensor(value) else ()
    if is_tensor(key) and key.shape == call.tensors[0].shape and not any(value_names):
        unify(call.names, key.names)
    elif (target := _indexed(call)) is not None:
        unify(target, value_names)
    else:
        return None
    return ()


_OPS_BY_RULE: dict[Rule, str] = {
    _nameless: """
        as_complex as_float as_index as_int contains data_ptr is_contiguous is_nonzero is_set_to
        item new_empty new_full new_ones new_tensor new_zeros numpy register_hook retain_grad size
        storage storage_offset stride to_capsule tolist untyped_storage""",
    _kept: """
        apply argsort asarray bernoulli broadcast_to cauchy chunk clone contiguous cpu cuda cummax
        cummin cumprod cumsum detach dropout empty_like expand expand_as exponential fill flip
        full_like geometric index_fill log_normal log_softmax logcumsumexp narrow ones_like
        pin_memory rand_like randint_like randn_like random roll softmax sort split
        split_with_sizes tensor tensor_split to to_bfloat16 to_bool to_float16 to_float32 to_float64
        to_int16 to_int32 to_int64 to_int8 to_uint8 topk tril triu type type_as uniform zero
        zeros_like max_pool1d max_pool2d""",
    _unified: """
        broadcast_tensors copy elu gather gelu hardtanh leaky_relu masked_fill normal scatter
        scatter_add silu softplus""",
    _selected: "index_select",
    _inserted: "index_add index_copy",
    _compared: "allclose equal masked_select",
    _joined: "cat",
    _reduced: """
        all amax amin aminmax any argmax argmin count_nonzero kthvalue logsumexp mean median mode
        nanmean nanmedian nanquantile nansum norm prod quantile select std std_mean sum unbind var
        var_mean vector_norm""",
    _extreme: "max min",
    _squeezed: "squeeze",
    _unsqueezed: "unsqueeze",
    _transposed: "transpose",
    _reversed: "hermitian reverse_dims t",
    _last_two_swapped: "adjoint",
    _permuted: "permute",
    _moved: "movedim",
    _diagonal: "diagonal",
    _product: "addmm addmv baddbmm bmm dot matmul mm mv",
    _linear: "linear",
    _indexed: "getitem",
    _assigned: "setitem",
}
_RULES = {name: rule for rule, ops in _OPS_BY_RULE.items() for name in ops.split()}
# Every op in these modules works element by element, or fills a tensor.
_POINTWISE = ("tensorlite._ops.pointwise.", "tensorlite.nn.init", "tensorlite.special")


def rule_for(op: Callable[..., object]) -> Rule | None:
    """An op's rule, which its in-place form shares."""
    rule = _RULES.get(op.__name__.removesuffix("_"))
    return rule or (_unified if op.__module__.startswith(_POINTWISE) else None)
