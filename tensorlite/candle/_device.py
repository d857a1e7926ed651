"""Candle's `Device`, over the core's two."""

from __future__ import annotations

from typing import ClassVar

from .._constructors.generator import manual_seed
from .._core import devices
from .._core.devices import CPU, CUDA
from ._errors import Error, wrong_type
from ._shape import read_size


class Device:
    """Where a tensor lives: `Device.Cpu`, or `Device.new_cuda(0)`."""

    __slots__ = ("_core",)
    Cpu: ClassVar[Device]

    def __init__(self, core: devices.Device, /) -> None:
        if core is not CPU and core is not CUDA:
            raise wrong_type("Device", "Device.Cpu or Device.new_cuda(0)", core)
        self._core = core

    def __repr__(self) -> str:
        return "Cpu" if self.is_cpu() else "Cuda { gpu_id: 0 }"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and self._core == other._core

    def __hash__(self) -> int:
        return hash(self._core)

    def __reduce__(self) -> tuple[object, tuple[int]] | str:
        return "Device.Cpu" if self.is_cpu() else (Device.new_cuda, (0,))

    @staticmethod
    def new_cuda(ordinal: int) -> Device:
        """The GPU, or an error that says whether CuPy or the GPU is missing."""
        try:
            return Device(devices.resolve_device(read_size("new_cuda", ordinal)))
        except RuntimeError as error:
            raise Error(str(error)) from None

    @staticmethod
    def cuda_if_available(ordinal: int) -> Device:
        """The GPU if there is one, else the CPU."""
        try:
            devices.gpu()
        except RuntimeError:
            return Device.Cpu
        return Device.new_cuda(ordinal)

    @staticmethod
    def new_metal(ordinal: int) -> Device:
        """Fails, as in a Candle that was built without Metal."""
        read_size("new_metal", ordinal)
        raise Error("the candle crate has not been built with metal support")

    @staticmethod
    def metal_if_available(ordinal: int) -> Device:
        """The CPU, as there is no Metal."""
        read_size("metal_if_available", ordinal)
        return Device.Cpu

    def is_metal(self) -> bool:
        """Always False."""
        return False

    def is_cpu(self) -> bool:
        """Whether this is main memory."""
        return self._core is CPU

    def is_cuda(self) -> bool:
        """Whether this is the GPU."""
        return self._core is CUDA

    def same_device(self, other: Device) -> bool:
        """Whether tensors on the two devices may meet in one op."""
        return self._core is read_device("same_device", other)

    def set_seed(self, seed: int) -> None:
        """Seed the GPU. As in Candle the CPU refuses: use `tensorlite.manual_seed` for it."""
        if self.is_cpu():
            raise Error("cannot seed the CPU rng with set_seed")
        manual_seed(read_size("set_seed", seed))


Device.Cpu = Device(CPU)


def read_device(op: str, device: object) -> devices.Device:
    """The core device that a `device` argument stands for."""
    if not isinstance(device, Device):
        raise wrong_type(op, "a candle.Device such as Device.Cpu", device)
    return device._core


def device_for(core: devices.Device) -> Device:
    return Device.Cpu if core is CPU else Device(core)
