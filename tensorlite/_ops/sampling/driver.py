"""What the sampling ops share. Every check comes first, so a call that fails draws nothing.

Numbers are drawn on the host, and fill a tensor in the order of its memory. None is drawn for
`meta`.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.aliasing import check_rewritable, rewrite_history
from ..._autograd.graph import record, tracking, zero_gradient
from ..._core.casting import encode
from ..._core.devices import CPU, META, Device, move
from ..._core.dtypes import DType
from ..._core.layout import Layout, row_major
from ..._core.ordering import slowest_first
from ..._core.storage import allocate
from ..._kernels.blocks import BLOCK_SIZE
from ..._kernels.twister import Stream
from ..creation.fresh import on_buffer
from ..writes import writable

if TYPE_CHECKING:
    from ..._constructors.generator import Generator
    from ..._tensor import Tensor

# Fills a flat host array, which is in a dtype's stored form. Its parameters are checked already.
Sampler = Callable[[Stream, np.ndarray], None]


def unpredictable_seed() -> int:
    return int.from_bytes(os.urandom(8))


default_stream = Stream(unpredictable_seed())
if hasattr(os, "register_at_fork"):  # a child must not start with another thread's draw half done
    _lock = default_stream.lock
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def stream_of(generator: Generator | None) -> Stream:
    """The stream that a `generator=` argument stands for."""
    if generator is None:
        return default_stream
    stream = getattr(generator, "_stream", None)
    if not isinstance(stream, Stream):
        raise TypeError(
            f"argument 'generator' must be torch.Generator, not {type(generator).__name__}"
        )
    return stream


def blockwise(dtype: DType, kernel: Callable[..., np.ndarray], *parameters: object) -> Sampler:
    """A sampler that runs `kernel` on a block at a time, which bounds its scratch memory."""

    def sample(stream: Stream, out: np.ndarray) -> None:
        for start in range(0, len(out), BLOCK_SIZE):
            block = out[start : start + BLOCK_SIZE]
            values = kernel(stream, len(block), *parameters)
            block[:] = values if values.dtype is dtype._stored else encode(values, dtype)

    return sample


def draw(
    cls: type[Tensor],
    sampler: Sampler,
    layout: Layout,
    dtype: DType,
    device: Device,
    generator: Generator | None,
) -> Tensor:
    """A new tensor of random numbers, in a dense `layout`."""
    stream = stream_of(generator)
    if device is META:
        return cls._empty(layout, dtype, META)
    buffer = allocate(layout.numel, dtype).buffer
    with stream.lock:
        sampler(stream, buffer)
    return on_buffer(cls, buffer if device is CPU else move(buffer, device), layout, dtype)


def in_memory_order(array: np.ndarray, layout: Layout) -> np.ndarray:
    """`array` with its dims so ordered that a row-major walk follows `layout` through memory."""
    return array if layout.is_row_major else array.transpose(slowest_first(layout))


def record_draw(result: Tensor, name: str, *sources: object) -> Tensor:
    """`result` with a `grad_fn` if a source is tracked. No gradient passes through a draw."""
    if tracking(*sources):
        record(result, name, *[(source, zero_gradient) for source in sources])
    return result


def overwrite(
    input: Tensor, name: str, sampler: Sampler, generator: Generator | None, *sources: object
) -> Tensor:
    """Fill `input` with random numbers. `name` is the `grad_fn` that it gets if it is tracked."""
    stream = stream_of(generator)
    if recorded := tracking(input, *sources):
        check_rewritable(input)
    window = in_memory_order(writable(input), input._layout)
    if type(window) is np.ndarray and window.flags.c_contiguous:
        with stream.lock:
            sampler(stream, window.reshape(-1))
    else:
        flat = row_major((window.size,))
        drawn = draw(type(input), sampler, flat, input._dtype, input._device, generator)
        window[...] = drawn._array.reshape(window.shape)
    if recorded:
        rewrite_history(input, record_draw(input._alias(), name, input, *sources))
    return input
