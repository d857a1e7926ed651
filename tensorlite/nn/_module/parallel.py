"""`DataParallel` and its distributed form, for the scripts that wrap their model in one."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import Any

from ... import Tensor, cuda
from ..._core.devices import DeviceLike
from ...distributed import _no_process_group
from .._layers.base import Layer
from ..module import Module
from ..utils.rnn import PackedSequence


def _on_gpu(value: object) -> object:
    """`value`, with the tensors in its tuples, lists and dicts moved to the GPU."""
    if isinstance(value, (Tensor, PackedSequence)):
        return value.to("cuda")
    if isinstance(value, dict):
        moved = copy(value)
        moved.update({key: _on_gpu(part) for key, part in value.items()})
        return moved
    if isinstance(value, (tuple, list)):
        return getattr(value, "_make", type(value))(map(_on_gpu, value))  # a named tuple stays one
    return value


class DataParallel(Layer, torch_module="data_parallel"):
    """Holds a model as `module`, and calls it. With one device there is no batch to share out.

    Once the model is on the GPU, the tensors in each call's arguments are moved there.

    Args:
        module: the model, which is not copied. Its keys in `state_dict` start with "module.".
        device_ids, output_device, dim: have no effect.

    >>> torch.nn.DataParallel(torch.nn.Linear(3, 2))(torch.ones(5, 3)).shape
    torch.Size([5, 2])
    """

    _torch_package = "torch.nn.parallel"

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[DeviceLike] | None = None,
        output_device: DeviceLike | None = None,
        dim: int = 0,
    ) -> None:
        super().__init__()
        self.module = module
        self.device_ids = list(range(cuda.device_count()))

    def forward(self, *inputs: object, **kwargs: object) -> Any:
        if any(parameter.is_cuda for parameter in self.parameters()):
            inputs = tuple(map(_on_gpu, inputs))
            kwargs = {name: _on_gpu(value) for name, value in kwargs.items()}
        return self.module(*inputs, **kwargs)


class DistributedDataParallel(Layer, torch_module="distributed"):
    """Cannot be made: it needs a process group. A script can still ask `isinstance` about it."""

    _torch_package = "torch.nn.parallel"

    def __init__(self, module: Module, *args: object, **options: object) -> None:
        raise _no_process_group("DistributedDataParallel")
