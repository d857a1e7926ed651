"""Storage: one flat buffer, which any number of tensors look at through their layouts."""

from __future__ import annotations

import sys
from types import CodeType

import numpy as np

from . import errors
from .devices import CPU, CUDA, META, Device, array_module, device_of
from .dtypes import FROM_NUMPY, DType
from .layout import Layout, remembered
from .meta_array import meta_array
from .shape import Shape
from .simulated_gpu import simulated

_ADDRESS_LIMIT = int(np.iinfo(np.intp).max)

# glibc gives freed memory straight back to the system until it has seen a block this large freed.
# Before that, a training step spends half its time faulting the same pages in again.
if sys.platform == "linux":
    np.empty(24 << 20, np.uint8)


class Storage:
    """A flat buffer, and a count of the writes to it that lets autograd notice stale values."""

    __slots__ = ("buffer", "last_write", "version")
    last_write: tuple[int, CodeType, int]  # a version and the user's line that made it; often unset

    def __init__(self, buffer: np.ndarray, version: int = 0) -> None:
        self.buffer = buffer
        self.version = version

    @property
    def address(self) -> int:
        """Where the buffer starts in memory."""
        if device_of(self.buffer) is META:
            return 0
        name = (
            "__array_interface__" if type(self.buffer) is np.ndarray else "__cuda_array_interface__"
        )
        return int(getattr(self.buffer, name)["data"][0])

    def check_fits(self, layout: Layout, dtype: DType) -> None:
        """Refuse a layout that reaches past the end of the buffer."""
        needed = layout.end * dtype.itemsize
        if needed > self.buffer.nbytes:
            raise RuntimeError(
                f"setStorage: sizes {list(layout.shape)}, strides {list(layout.strides)}, "
                f"storage offset {layout.offset}, and itemsize {dtype.itemsize} requiring a "
                f"storage size of {needed} are out of bounds for storage of size "
                f"{self.buffer.nbytes}"
            )

    def window(self, layout: Layout, dtype: DType) -> np.ndarray:
        """An ndarray that reads and writes the buffer exactly as `layout` says."""
        buffer = self.buffer
        if type(buffer) is not np.ndarray and device_of(buffer) is META:
            self.check_fits(layout, dtype)
            return meta_array(layout.shape, dtype._stored)
        start, strides, needed = _in_bytes(layout, dtype.itemsize)
        if needed > buffer.nbytes:
            self.check_fits(layout, dtype)
        if type(buffer) is np.ndarray:
            return np.ndarray(layout.shape, dtype._stored, buffer, start, strides)
        elements = buffer.view(np.uint8)[start:needed].view(dtype._stored)
        stride_tricks = array_module(CUDA).lib.stride_tricks
        window: np.ndarray = stride_tricks.as_strided(elements, layout.shape, strides)
        return window


def allocate(numel: int, dtype: DType, device: Device = CPU, *, zeroed: bool = False) -> Storage:
    """A new storage for `numel` elements."""
    if is_simulated := device is CUDA and simulated.is_on:
        simulated.room_for(numel * dtype.itemsize)
    if numel * dtype.itemsize > _ADDRESS_LIMIT and device is not META:
        raise errors.cannot_allocate(numel * dtype.itemsize)
    module = array_module(device)
    buffer = (module.zeros if zeroed else module.empty)(numel, dtype._stored)
    return Storage(simulated.claim(buffer) if is_simulated else buffer)


def adopt(array: np.ndarray) -> tuple[Storage, Layout, DType]:
    """Describe someone else's array in our terms, without a copy."""
    if not array.dtype.isnative:
        raise ValueError(
            "given numpy array has byte order different from the native byte order. Convert it "
            "with array.astype(array.dtype.newbyteorder())."
        )
    dtype = FROM_NUMPY.get(array.dtype)
    if dtype is None:
        raise TypeError(
            f"can't convert np.ndarray of type numpy.{array.dtype.type.__name__}. The only "
            f"supported types are: {', '.join(map(str, FROM_NUMPY))}."
        )
    if any(stride % dtype.itemsize for stride in array.strides):
        raise ValueError(
            "given numpy array strides not a multiple of the element byte size. Copy the numpy "
            "array to reallocate the memory."
        )
    if any(stride < 0 for stride in array.strides):
        raise ValueError(
            "At least one stride in the given numpy array is negative, and tensors with negative "
            "strides are not currently supported. (You can probably work around this by making a "
            "copy of your array  with array.copy().) "
        )
    layout = Layout(array.shape, tuple(stride // dtype.itemsize for stride in array.strides))
    if layout.is_contiguous:
        return Storage(array.reshape(-1)), layout, dtype
    stride_tricks = array_module(device_of(array)).lib.stride_tricks
    return Storage(stride_tricks.as_strided(array, (layout.end,), (dtype.itemsize,))), layout, dtype


@remembered
def _in_bytes(layout: Layout, itemsize: int) -> tuple[int, Shape, int]:
    """A layout's offset, strides and end in bytes, as NumPy wants them."""
    if layout.numel * itemsize > _ADDRESS_LIMIT:
        raise errors.cannot_allocate(layout.numel * itemsize)
    # An empty view may start past the end, and a stride that is never taken may be of any size.
    start = layout.offset * itemsize if layout.numel else 0
    strides = [stride * itemsize for stride in layout.strides]
    return start, tuple(s if s <= _ADDRESS_LIMIT else 0 for s in strides), layout.end * itemsize
