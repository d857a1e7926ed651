"""`DataParallel` and its distributed form, for the scripts that wrap their model in one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._core.devices import DeviceLike
from ...distributed import _no_process_group
from .._layers.base import Layer
from ..module import Module


class DataParallel(Layer, torch_module="data_parallel"):
    """Holds a model as `module`, and calls it. With one device there is no batch to share out.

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
        self.device_ids: list[int] = []  # as in PyTorch without a GPU

    def forward(self, *inputs: object, **kwargs: object) -> Any:
        return self.module(*inputs, **kwargs)


class DistributedDataParallel(Layer, torch_module="distributed"):
    """Cannot be made: it needs a process group. A script can still ask `isinstance` about it."""

    _torch_package = "torch.nn.parallel"

    def __init__(self, module: Module, *args: object, **options: object) -> None:
        raise _no_process_group("DistributedDataParallel")
