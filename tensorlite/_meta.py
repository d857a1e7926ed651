"""The `meta` device, as a client of the dispatch point.

An op's body runs as usual, on buffers that hold no elements (`_core/meta_array.py`). This client
refuses the ops whose answer is a value, and names an op whose body turns out to need one.
"""

from __future__ import annotations

from ._core import devices
from ._core.devices import META
from ._core.meta_array import NoDataError
from ._dispatch import ops_named
from ._dispatch.client import Arguments, Client, Keywords, Op, Turn, skipping
from ._tensor import Tensor

_READ_ONE_VALUE = {
    Tensor.item, Tensor.is_nonzero, Tensor.allclose, Tensor.__bool__, Tensor.__float__,
    Tensor.__int__, Tensor.__complex__, Tensor.__index__, Tensor.__contains__,
}  # fmt: skip
_COPY_OUT = ops_named("copy cpu cuda numpy to tolist type type_as __setitem__", Tensor)
# Their bodies could answer, as if for a tensor of zeros.
_WITHOUT_A_RULE = {Tensor.equal, Tensor.argwhere, Tensor.nonzero}


def _no_rule(op: Op) -> NotImplementedError:
    return NotImplementedError(
        f"{op.__name__}() has no rule for meta tensors here: it needs their values, and they have "
        "only a shape and a dtype"
    )


class _Meta(Client):
    turn = Turn.META

    def takes(self, tensors: list[Tensor]) -> bool:
        return any(tensor._device is META for tensor in tensors)

    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        if op in _READ_ONE_VALUE:
            raise RuntimeError("Tensor.item() cannot be called on meta tensors")
        if op in _WITHOUT_A_RULE:
            raise _no_rule(op)
        try:
            with skipping(Turn.META):  # a body may ask whether any element is NaN, and hears no
                return self.proceed(op, args, kwargs)
        except NoDataError as error:
            raise NotImplementedError(*error.args) if op in _COPY_OUT else _no_rule(op) from None


devices.on_use[META].append(_Meta().join)
