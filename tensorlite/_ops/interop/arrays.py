"""Handing a tensor's memory to NumPy, and to any library that speaks DLPack."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.modes import mode
from ..._core import dtypes
from ..._core.devices import CPU, move
from ..._core.dtypes import DType
from ..._core.simulated_gpu import simulated
from ..._core.storage import adopt
from ..._dispatch import light_op
from ..._dispatch.torch_function import overrides

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ..._tensor import Tensor

DLPACK_CPU, DLPACK_CUDA = 1, 2


def _numpy_has(dtype: DType) -> bool:
    return dtypes.FROM_NUMPY.get(dtype._stored) is dtype


@light_op
def numpy(input: Tensor, *, force: bool = False) -> np.ndarray:
    """A NumPy array on the same memory. `force` detaches, and copies from the GPU if it must.

    Args:
        input: the tensor. The array has its shape, and a write to one changes the other.
        force: do `detach().cpu()` first.

    Without `force`, it fails if the tensor requires grad or is not on the CPU. It always fails for
    bfloat16, which NumPy lacks.

    >>> t = torch.zeros(2)
    >>> t.numpy()[0] = 5
    >>> t
    tensor([5., 0.])
    """
    window = input._array
    if input._device is not CPU and not force:
        raise TypeError(
            f"can't convert {input._device} device type tensor to numpy. Use Tensor.cpu() to copy "
            "the tensor to host memory first."
        )
    if input.requires_grad and mode.recording and not force:
        raise RuntimeError(
            "Can't call numpy() on Tensor that requires grad. Use tensor.detach().numpy() instead."
        )
    if not _numpy_has(input._dtype):
        raise TypeError(f"Got unsupported ScalarType {input._dtype._label}")
    # A new array object, so that setting its shape or flags leaves the tensor's window alone.
    return move(window, CPU).view()


@light_op
def as_array(input: Tensor, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
    """What `np.asarray(input)` gives."""
    return np.array(input.numpy(), dtype, copy=copy)


def wrap_array(
    input: Tensor,
    array: np.ndarray,
    context: tuple[np.ufunc, tuple[object, ...], int] | None = None,
    return_scalar: bool = False,
) -> Tensor:
    """Turn the result of a NumPy function on a tensor back into a tensor."""
    is_comparison = context is not None and isinstance(context[1][0], np.ndarray)
    if array.dtype == np.bool_ and not is_comparison:
        array = array.astype(np.uint8)  # as in PyTorch
    result = input._on(*adopt(array))
    return result.as_subclass(type(input)) if overrides(type(input)) else result


@light_op
def to_capsule(input: Tensor, *, copy: bool | None = None, **options: object) -> object:
    """A DLPack capsule on the same memory, or on a copy."""
    window = input._array.copy() if copy else input._array
    if input.is_meta:
        raise BufferError("Cannot pack tensors on meta")
    if input.is_cuda and simulated.is_on:
        raise BufferError("no other library can use the simulated GPU: call cpu() first")
    if input.requires_grad:
        raise BufferError("Can't export tensors that require gradient, use tensor.detach()")
    if not _numpy_has(input._dtype):
        raise BufferError(f"can't export {input._dtype} through DLPack: call float() first")
    export: Callable[..., object] = window.__dlpack__
    # Older NumPy knows fewer options, and None is the default of each.
    return export(**{name: value for name, value in options.items() if value is not None})


@light_op
def dlpack_device(input: Tensor) -> tuple[int, int]:
    """The DLPack code and index of the tensor's device."""
    return (DLPACK_CPU if input.device is CPU else DLPACK_CUDA), 0
