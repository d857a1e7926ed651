"""Errors and warnings that several ops share."""

import math
import sys
import warnings
from collections.abc import Sequence

from .devices import META, Device
from .dtypes import DType
from .tracebacks import is_our_file as is_our_file


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Issue a warning that points at the user's line, however deep in our code it arises."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and is_our_file(frame.f_code.co_filename):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, level)


def no_such_name(name: str, names: Sequence[str | None]) -> RuntimeError:
    return RuntimeError(f"Name '{name}' not found in Tensor{list(names)}.")


def dim_out_of_range(dim: int, rank: int) -> IndexError:
    return IndexError(
        f"Dimension out of range (expected to be in range of [{-rank}, {rank - 1}], but got {dim})"
    )


def no_dims(dim: int) -> IndexError:
    return IndexError(f"Dimension specified as {dim} but tensor has no dimensions")


def cannot_broadcast(size_a: int, size_b: int, dim: int) -> RuntimeError:
    return RuntimeError(
        f"The size of tensor a ({size_a}) must match the size of tensor b ({size_b}) "
        f"at non-singleton dimension {dim}"
    )


def cannot_grow(shape: Sequence[int], wanted: Sequence[int]) -> RuntimeError:
    return RuntimeError(
        f"output with shape {list(shape)} doesn't match the broadcast shape {list(wanted)}"
    )


def cannot_cast(result: DType, target: DType) -> RuntimeError:
    return RuntimeError(
        f"result type {result._label} can't be cast to the desired output type {target._label}"
    )


def unsupported_dtype(op: str, dtype: DType) -> NotImplementedError:
    return NotImplementedError(f"\"{op}\" not implemented for '{dtype._label}'")


def not_a_tensor(op: str, value: object) -> TypeError:
    return TypeError(f"{op}(): expected a Tensor, not {type(value).__name__}")


def cannot_allocate(nbytes: int) -> RuntimeError:
    return RuntimeError(f"can't allocate memory: you tried to allocate {nbytes} bytes")


def out_of_memory(op: str, error: MemoryError) -> RuntimeError:
    shape, dtype = getattr(error, "shape", None), getattr(error, "dtype", None)
    if shape is None or dtype is None:
        return RuntimeError(f"{op}(): can't allocate memory")
    return cannot_allocate(math.prod(shape) * dtype.itemsize)


def mixed_devices(expected: Device, found: Device) -> RuntimeError:
    if META in (expected, found):
        return RuntimeError(f"Tensor on device {found} is not on the expected device {expected}!")
    return RuntimeError(
        "Expected all tensors to be on the same device, but found at least two devices, "
        "cuda:0 and cpu!"
    )


def overlapping_write() -> RuntimeError:
    return RuntimeError(
        "unsupported operation: some elements of the input tensor and the written-to tensor "
        "refer to a single memory location. Please clone() the tensor before performing the "
        "operation."
    )
