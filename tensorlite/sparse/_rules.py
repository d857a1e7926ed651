"""Which ops have a sparse rule, and how `out=` and the in-place forms use it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from .._autograd.aliasing import check_rewritable
from .._autograd.graph import tracking
from .._core import errors
from .._core.ordering import LayoutKind, strided
from .._core.promotion import can_cast
from .._dispatch.client import Op
from .._ops.arguments import tensor_list
from .._ops.creation import like
from .._ops.rearranging import cat_stack
from .._ops.views import transpose_permute
from .._ops.writes import check_out, deliver
from .._tensor import Tensor
from . import _access, _arithmetic, _products, _reductions, _shapes
from ._arithmetic import Rule, on_values
from ._tensor import SparseTensor, assemble, merged_parts, needs_dense, values_of

_ENTRY_BY_ENTRY = (
    "bfloat16", "bool", "byte", "char", "clone", "cpu", "cuda", "double", "float", "half", "int",
    "long", "neg", "short", "to", "type_as",
)  # fmt: skip
_KEEP_ZERO = (
    "abs", "asin", "asinh", "atan", "atanh", "ceil", "deg2rad", "erf", "erfinv", "expm1", "floor",
    "frac", "isinf", "isnan", "isneginf", "isposinf", "log1p", "nan_to_num", "rad2deg", "relu",
    "round", "sgn", "sign", "signbit", "sin", "sinh", "sqrt", "square", "tan", "tanh", "trunc",
)  # fmt: skip
# As in PyTorch, these leave alone the tensor that a COO tensor took its values from.
_RENEW_COO_VALUES = ("add", "copy", "mul", "sub")


def _emptied(input: SparseTensor) -> Tensor:
    pattern = input._pattern
    return assemble(pattern.keeping(slice(0)), values_of(input)[:0].clone(), "ZeroBackward0")


def _zeros_like(
    input: SparseTensor,
    *,
    layout: LayoutKind | None = None,
    requires_grad: bool = False,
    **options: object,
) -> Tensor:
    zeros = on_values(like.zeros_like)(_emptied(input._alias()), **options)
    return zeros.to_sparse(layout=layout or input.layout).requires_grad_(requires_grad)


def _copy(input: Tensor, src: Tensor, non_blocking: bool = False) -> Tensor:
    if not (isinstance(input, SparseTensor) and isinstance(src, SparseTensor)):
        raise RuntimeError("copy_() cannot mix dense and sparse: call to_dense() or to_sparse()")
    return _overwrite("copy", input, src.to(input, copy=True))


def _any(input: SparseTensor, *args: object, **kwargs: object) -> Tensor:
    if args or kwargs:
        raise NotImplementedError("any() takes no dim for a sparse tensor: call to_dense() first")
    return merged_parts(input)[1].any()


def _refuse_numpy(input: Tensor, *args: object, **kwargs: object) -> Tensor:
    raise TypeError("can't convert Sparse layout tensor to numpy. Use Tensor.to_dense() first.")


_METHODS: dict[str, Rule] = {
    **{name: on_values(getattr(Tensor, name), is_linear=True) for name in _ENTRY_BY_ENTRY},
    **{name: on_values(getattr(Tensor, name)) for name in _KEEP_ZERO},
    "add": _arithmetic.add,
    "addmm": _products.addmm,
    "any": _any,
    "div": _arithmetic.div,
    "index_select": _shapes.index_select,
    "matmul": _products.matmul,
    "mm": _products.mm,
    "mul": _arithmetic.mul,
    "mv": _products.mv,
    "numpy": _refuse_numpy,
    "permute": _shapes.permute,
    "pow": _arithmetic.pow,
    "select": _shapes.select,
    "sub": _arithmetic.sub,
    "sum": _reductions.sum,
    "t": _shapes.t,
    "transpose": _shapes.transpose,
    "unsqueeze": _shapes.unsqueeze,
}
_RULES: dict[object, Callable[..., object]] = {
    **{getattr(Tensor, name): rule for name, rule in _METHODS.items()},
    **{
        getattr(Tensor, name): partial(_access.indices_called, name)
        for name in ("indices", "_indices", "crow_indices", "col_indices")
    },
    Tensor._nnz: lambda input: input._pattern.nnz,
    Tensor._values: lambda input: input._entries._alias(),
    Tensor.coalesce: _access.coalesce,
    Tensor.is_coalesced: _access.is_coalesced,
    Tensor.sparse_dim: lambda input: input._pattern.sparse_dim,
    Tensor.sparse_mask: _access.sparse_mask,
    Tensor.to_dense: _access.to_dense,
    Tensor.values: _access.values,
    Tensor.__array__: _refuse_numpy,
    Tensor.__getitem__: _shapes.subscript,
    Tensor.copy_: _copy,
    Tensor.is_contiguous: lambda input, memory_format=None: False,
    Tensor.unbind: _shapes.unbind,
    cat_stack.cat: _shapes.cat,
    cat_stack.stack: lambda tensors, dim=0: cat_stack.cat(
        [t.unsqueeze(dim) for t in tensor_list("stack", tensors)], dim
    ),
    like.empty_like: _zeros_like,
    like.zeros_like: _zeros_like,
    transpose_permute.reverse_dims: _shapes.reverse_dims,
}
_IN_PLACE: dict[object, Rule] = {
    **{getattr(Tensor, f"{n}_"): rule for n, rule in _METHODS.items() if hasattr(Tensor, f"{n}_")},
    Tensor.zero_: _emptied,
}


def has_rule(op: Op, args: tuple[object, ...]) -> bool:
    """Whether `run` knows this call. `dense.to(sparse)` reads only a dtype, and needs no rule."""
    if op in (Tensor.to, Tensor.type_as) and args:
        return isinstance(args[0], SparseTensor)
    return op in _RULES or op in _IN_PLACE


def run(op: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]) -> object:
    """Do what `op` would, for a call with a sparse tensor among its arguments."""
    kwargs = dict(kwargs)
    out = kwargs.pop("out", None)
    if (
        op in (Tensor.add_, Tensor.sub_) and len(args) == 3 and not _has_sparse_input(args[1:2])
    ):  # the legacy `x.add_(alpha, y)`
        args, kwargs["alpha"] = (args[0], args[2]), args[1]
    if op in _IN_PLACE and args and isinstance(args[0], Tensor):
        return _overwrite(op.__name__, args[0], _IN_PLACE[op](*args, **kwargs))
    if op in _RULES and out is None:
        return _RULES[op](*args, **kwargs)
    if op in _RULES and isinstance(out, Tensor) and _has_sparse_input(args):
        result = _RULES[op](*args, **kwargs)
        assert isinstance(result, Tensor)  # or the op would have no `out`
        check_out(out, result)
        is_dense = out.layout is result.layout is strided
        return deliver(result, out) if is_dense else _overwrite(op.__name__, out, result)
    raise needs_dense(op.__name__)


def _has_sparse_input(args: tuple[object, ...]) -> bool:
    return any(isinstance(value, SparseTensor) for value in args)


def _overwrite(name: str, target: Tensor, result: Tensor) -> Tensor:
    """Make `target` hold `result`, which the op called `name` gave."""
    if target.layout is not result.layout:
        raise RuntimeError(
            f"cannot write a {result.layout} result into a {target.layout} tensor: "
            "call to_dense() first"
        )
    if not can_cast(result._dtype, target._dtype):
        raise errors.cannot_cast(result._dtype, target._dtype)
    if not (isinstance(target, SparseTensor) and isinstance(result, SparseTensor)):
        return target.copy_(result)
    if recorded := tracking(target, result):
        check_rewritable(target)
    if target.requires_grad and target._shape != result._shape:
        raise errors.cannot_grow(target._shape, result._shape)
    old, pattern, values = target._pattern, result._pattern, values_of(result).to(target._dtype)
    keeps_storage = target.is_sparse_csr or name.rstrip("_") not in _RENEW_COO_VALUES
    if recorded:
        target._node = assemble(pattern, values, type(result.grad_fn).__name__)._node
    elif keeps_storage and pattern.has_entries_of(old) and pattern.shape == old.shape:
        values = target._entries.copy_(values)  # whatever shares the values sees the change
    version = target._version
    target._hold(pattern, values)
    target._replacements = version + 1 - target._entries._version
    return target
