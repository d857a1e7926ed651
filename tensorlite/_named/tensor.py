"""A tensor with names: it strips them, lets the plain op run, and puts them back by a rule."""

from __future__ import annotations

import copy
import inspect
import operator
import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import cast

from .._core.base import TensorBase
from .._core.devices import Device
from .._core.ordering import strided
from .._core.shape import Names, Size
from .._ops.printing.text import tensor_text
from .._tensor import Tensor
from .names import checked, position_of, unify
from .rules import Call, rule_for

_DIM_PARAMETERS = {"dim", "dims", "dim0", "dim1", "dim2", "order", "source", "destination"}
_SHARED_STATE = ("_dtype", "_node", "_base", "_base_node", "_grad", "_leaf", "_saved_since")


def _shared(name: str) -> property:
    """An attribute that lives on the plain tensor."""
    return property(
        lambda self: getattr(self._plain, name),
        lambda self, value: setattr(self._plain, name, plain(value)),
    )


class NamedTensor(Tensor):
    """It has no window or layout of its own, so every op ends up in `_dispatch`."""

    __slots__ = ()
    _torch_name = "torch.Tensor"
    _plain: Tensor
    _names: Names

    def _unwrapped(self) -> Tensor:
        return self._plain

    @property
    def _device(self) -> Device:
        return self._plain._device

    @property
    def _version(self) -> int:
        # A graph that saved this object before it had names cannot use it now, and must say so.
        return self._plain._version + 1

    @property
    def shape(self) -> Size:
        return self._plain.shape

    @property
    def data(self) -> Tensor:
        return with_names(self._plain.data, self._names)

    @data.setter
    def data(self, value: Tensor) -> None:
        names = checked(unify(self._names, value.names), value.ndim)
        self._plain.data, self._names = value._unwrapped(), names

    def retain_grad(self) -> None:
        self._plain.retain_grad()

    def __repr__(self) -> str:
        return tensor_text(self._plain, *[f"names={self._names}"] * self.has_names())

    def __reduce__(self) -> tuple[object, ...]:
        return Tensor.rename_, (copy.copy(self._plain), *self._names)

    def __deepcopy__(self, memo: dict[int, object]) -> Tensor:
        return set_names(copy.deepcopy(self._plain, memo), self._names)

    def _dispatch(
        self, op: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]
    ) -> object:
        from .regrouping import BY_NAME

        tensors = list(_tensors_in([*args, *kwargs.values()]))
        if not any(tensor.has_names() for tensor in tensors):
            return _run(op, args, kwargs, ())
        if op in BY_NAME and isinstance(args[0] if args else kwargs.get("input"), Tensor):
            return BY_NAME[op](*args, **kwargs)
        if op is Tensor.equal and len({tensor.names for tensor in tensors}) > 1:
            return False
        rule = rule_for(op)
        if isinstance(dim := kwargs.get("dim"), Tensor):  # by position, `max` would compare with it
            kwargs = {**kwargs, "dim": operator.index(dim)}
        try:
            bound = _signature(op).bind(*args, **kwargs)
        except TypeError:
            return _run(op, args, kwargs, ())  # to raise the op's own error
        out = bound.arguments.get("out", kwargs.get("out"))
        outs = list(_tensors_in([out]))
        operands = [v for k, v in bound.arguments.items() if k != "out" and not isinstance(v, dict)]
        tensors = list(_tensors_in(operands))
        names = None
        if rule is not None and tensors:
            known = next((t.names for t in tensors if t.has_names()), ())
            for key in _DIM_PARAMETERS & bound.arguments.keys():
                bound.arguments[key] = _positions(bound.arguments[key], known)
            args, kwargs = bound.args, bound.kwargs
            bound.apply_defaults()
            names = rule(Call(bound.arguments, tensors))
        if names is None:
            raise RuntimeError(
                f"aten::{op.__name__} is not yet supported with named tensors. Please drop names "
                "via `tensor = tensor.rename(None)`, call the op with an unnamed tensor, and set "
                "names on the result of the operation."
            )
        for target in outs:
            if target.has_names() and target.names != _padded(names, target.ndim):
                raise RuntimeError(
                    f"Name mismatch: specified out tensor with names {list(target.names)} are not "
                    f"the same as the computed output names {list(names)}."
                )
        if kwargs.get("names") is not None:
            names = ()  # the constructor names its own result
        return _run(op, args, kwargs, names)


for _name in (*_SHARED_STATE, "ndim", "nbytes", "grad", "requires_grad"):
    setattr(NamedTensor, _name, _shared(_name))

NamedTensor.__name__ = "Tensor"  # as lessons and errors print it
_signature = lru_cache(maxsize=1024)(inspect.signature)


def retry_by_name(
    op: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]
) -> Callable[[], object] | None:
    """For a failed call with a string but no named tensor: only `flatten` can use the name."""
    from .regrouping import BY_NAME

    if op in BY_NAME and args and isinstance(args[0], Tensor):
        return partial(BY_NAME[op], *args, **kwargs)
    try:
        given = _signature(op).bind(*args, **kwargs).arguments
    except TypeError:
        return None
    if (first := next(_tensors_in(args), None)) is not None:
        _positions([dim for key, dim in given.items() if key in _DIM_PARAMETERS], first.names)
    return None


def plain(value: object) -> object:
    """`value` with the names taken off the tensors in it."""
    if type(value) in (tuple, list):
        items = cast("Sequence[object]", value)
        return (tuple if type(value) is tuple else list)(map(plain, items))
    return value._plain if isinstance(value, NamedTensor) else value


def _tensors_in(values: Sequence[object]) -> Iterator[Tensor]:
    for value in values:
        if isinstance(value, (tuple, list)):
            yield from _tensors_in(value)
        elif isinstance(value, Tensor):
            yield value


def _positions(dims: object, names: Names) -> object:
    if isinstance(dims, (tuple, list)):
        return tuple(_positions(dim, names) for dim in dims)
    return position_of(dims, names) if isinstance(dims, str) else dims


def _padded(names: Names, rank: int) -> Names:
    return (None,) * (rank - len(names)) + names if rank else ()


def _run(
    op: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object], names: Names
) -> object:
    """Call `op` on the plain tensors, and give `names` to what comes back."""
    given = {id(t._unwrapped()): t for t in _tensors_in([*args, *kwargs.values()])}

    def named(result: object) -> object:
        if isinstance(result, tuple) and not isinstance(result, Size):
            return tuple.__new__(type(result), map(named, result))
        if not isinstance(result, Tensor) or isinstance(result, NamedTensor):
            return result
        padded = _padded(names, result.ndim)
        if id(result) in given:  # an in-place op, `out=`, or a conversion with nothing to do
            return set_names(given[id(result)], padded)
        return with_names(result, padded)

    return named(op(*map(plain, args), **{key: plain(value) for key, value in kwargs.items()}))


def _wrap(wrapper: TensorBase, inner: Tensor, names: Names) -> None:
    wrapper._window = wrapper._packed = wrapper._known_storage = wrapper._known_layout = None
    vars(wrapper).update(_plain=inner, _names=names)


def require_dense(tensor: Tensor) -> Tensor:
    if tensor.layout is not strided:
        raise NotImplementedError("a sparse tensor cannot have names: call to_dense() first")
    return tensor


def with_names(tensor: Tensor, names: Names) -> Tensor:
    """A plain tensor that nobody else holds, under `names`. Itself if they are all None."""
    if not any(names):
        return tensor
    wrapper = object.__new__(NamedTensor)
    _wrap(wrapper, tensor, names)
    return wrapper


def set_names(tensor: Tensor, names: Names) -> Tensor:
    """Name this very object. A plain tensor hands its state to a new one, and becomes a wrapper."""
    if isinstance(tensor, NamedTensor):
        tensor._names = names
    elif any(names):
        inner = require_dense(tensor)._alias()
        inner.__class__ = type(tensor)
        for name in _SHARED_STATE:
            setattr(inner, name, getattr(tensor, name, None))
        if inner._leaf is not None:
            inner._leaf.tensor = weakref.ref(inner)
        if inner._node is not None and inner._node.retained is not None:
            inner._node.retained = weakref.ref(inner)
        tensor._node = tensor._base = tensor._grad = tensor._leaf = None
        tensor.__class__ = _named_kind_of(type(tensor))
        _wrap(tensor, inner, names)
    return tensor


@lru_cache(maxsize=64)
def _named_kind_of(kind: type[Tensor]) -> type[Tensor]:
    """A `Parameter` that is named in place stays a `Parameter`."""
    if kind is Tensor:
        return NamedTensor
    members: dict[str, object] = {"__slots__": (), "__deepcopy__": NamedTensor.__deepcopy__}
    members["_torch_name"] = vars(kind).get("_torch_name")
    return type(kind.__name__, (kind, NamedTensor), members)
