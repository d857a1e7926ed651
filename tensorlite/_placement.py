"""The rule for tensors on several devices, as a client of the dispatch point.

The operands of an op share a device. A 0-d CPU tensor is moved to the others, unless it is written.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ._constructors import from_data
from ._core import devices, errors
from ._core.base import is_tensor
from ._core.devices import CPU, Device
from ._dispatch.client import Arguments, Client, Keywords, Op, Turn, tensors_in
from ._dispatch.signatures import is_setting, signature_of
from ._ops.creation import full_like
from ._ops.pointwise import equal, result_type
from ._ops.views import atleast_1d, atleast_2d, atleast_3d, broadcast_tensors
from ._tensor import Tensor

# These copy across devices, read only a shape, a dtype or a number, keep their tensors apart,
# or leave the check to the ops that they call.
CROSSING: set[Op] = {
    Tensor.to, Tensor.type_as, Tensor.copy_, Tensor.fill_, Tensor.set_, Tensor.new_tensor,
    Tensor.new_full, Tensor.expand_as, Tensor.view_as, Tensor.reshape_as, Tensor.resize_as_,
    Tensor.align_as, Tensor.is_same_size, Tensor.is_set_to, Tensor.tensor_split, Tensor.backward,
    Tensor.__getitem__, Tensor.__setitem__, Tensor.index_put, Tensor.index_put_, Tensor.normal_,
    Tensor.uniform_, Tensor.cauchy_, Tensor.log_normal_, Tensor.exponential_, Tensor.geometric_,
    from_data.tensor, from_data.as_tensor, from_data.asarray, full_like, result_type, atleast_1d,
    atleast_2d, atleast_3d, broadcast_tensors, equal,
}  # fmt: skip


def _operands(op: Op, arguments: Keywords, kwargs: Keywords) -> Iterator[str]:
    """The arguments that the op computes with. A tensor may also stand for a size or a number."""
    for place, (key, parameter) in enumerate(signature_of(op).parameters.items()):
        wanted = str(parameter.annotation)
        is_fill = key == "value" and "Operand" in wanted
        is_operand = ("Tensor" in wanted or "Operand" in wanted) and not is_fill
        if key in arguments and is_operand and not is_setting(op, key if key in kwargs else place):
            yield key


def _read_as_numbers(arguments: Keywords) -> Iterator[str]:
    """The arguments that are operands in most calls, and numbers in this one."""
    if arguments.get("scaled") is not None:  # `x.add_(alpha, y)`
        yield "other"
    if arguments.get("last") is not None:  # `x.addcmul_(value, y, z)`
        yield "tensor1"
    if any(isinstance(arguments.get(key), (int, float)) for key in ("min", "max")):
        yield from ("min", "max")  # `x.clamp(low, 1)`
    yield "p"  # `bernoulli(x, p)`


def _spread(value: object) -> Sequence[object]:
    return value if isinstance(value, (tuple, list)) else [value]


def _moved(value: object, device: Device) -> object:
    if isinstance(value, (tuple, list)):
        return type(value)([_moved(item, device) for item in value])
    return value.to(device) if is_tensor(value) else value


def _are_mixed(tensors: list[Tensor]) -> bool:
    return any(tensor._device is not tensors[0]._device for tensor in tensors[1:])


def on_one_device(op: Op, args: Arguments, kwargs: Keywords) -> tuple[Arguments, Keywords]:
    """The call with its operands on one device, or else an error."""
    if op in CROSSING or not _are_mixed(tensors_in((*args, *kwargs.values()))):
        return args, kwargs
    call = signature_of(op).bind(*args, **kwargs)
    for key in _read_as_numbers(call.arguments):
        if is_tensor(value := call.arguments.get(key)) and not (value._shape or value.is_meta):
            call.arguments[key] = value.to(CPU)
    keys = list(_operands(op, call.arguments, kwargs))
    operands = [tensor for key in keys for tensor in tensors_in(_spread(call.arguments[key]))]
    if elsewhere := {tensor._device for tensor in operands} - {CPU}:
        written = tensors_in([kwargs.get("out"), *args[: op.__name__.endswith("_")]])
        fixed = [*written, *(t for t in operands if t._shape or t._device is not CPU)]
        first, *others = dict.fromkeys(tensor._device for tensor in fixed)
        if others:
            raise errors.mixed_devices(first, others[0])
        [device] = elsewhere
        call.arguments.update({key: _moved(call.arguments[key], device) for key in keys})
    return call.args[: len(args)], {key: call.arguments.get(key, v) for key, v in kwargs.items()}


class _Devices(Client):
    turn = Turn.DEVICES

    def takes(self, tensors: list[Tensor]) -> bool:
        return _are_mixed(tensors)

    def run(self, op: Op, args: Arguments, kwargs: Keywords) -> object:
        return self.proceed(op, *on_one_device(op, args, kwargs))


_client = _Devices()
for _listeners in devices.on_use.values():
    _listeners.append(_client.join)
