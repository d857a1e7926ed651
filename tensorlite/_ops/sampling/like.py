"""Random tensors with the shape, dtype, device and memory order of an existing one."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING, Unpack

from ..._core.ordering import MemoryFormat, preserve_format
from ..._dispatch import op
from ..creation.options import Options, finish, layout_in_format, read_options, showing_options
from . import samplers
from .driver import draw

if TYPE_CHECKING:
    from ..._constructors.generator import Generator
    from ..._tensor import Tensor

__all__ = ["rand_like", "randint_like", "randn_like"]


@showing_options
@op
def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    memory_format: MemoryFormat = preserve_format,
    **options: Unpack[Options],
) -> Tensor:
    """Like `rand`, modelled on `input`."""
    layout = layout_in_format(input._layout, memory_format)
    dtype, device = read_options("rand_like", options, input._dtype, input._device)
    sampler = samplers.uniform(dtype)
    return finish(draw(type(input), sampler, layout, dtype, device, generator), options)


@showing_options
@op
def randn_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    memory_format: MemoryFormat = preserve_format,
    **options: Unpack[Options],
) -> Tensor:
    """Like `randn`, modelled on `input`."""
    layout = layout_in_format(input._layout, memory_format)
    dtype, device = read_options("randn_like", options, input._dtype, input._device)
    sampler = samplers.normal(dtype, layout)
    return finish(draw(type(input), sampler, layout, dtype, device, generator), options)


def read_bounds(op: str, low: int | None, high: int | None) -> tuple[int, int]:
    """The bounds of a call written as `f(high)` or `f(low, high)`."""
    if high is None:
        low, high = None, low
    if high is None:
        raise TypeError(f"{op}() is missing its argument 'high'")
    return 0 if low is None else index(low), index(high)


@showing_options
@op
def randint_like(
    input: Tensor,
    low: int | None = None,
    high: int | None = None,
    *,
    generator: Generator | None = None,
    memory_format: MemoryFormat = preserve_format,
    **options: Unpack[Options],
) -> Tensor:
    """Like `randint`, modelled on `input`. A lone bound is `high`."""
    layout = layout_in_format(input._layout, memory_format)
    dtype, device = read_options("randint_like", options, input._dtype, input._device)
    sampler = samplers.integers(dtype, *read_bounds("randint_like", low, high))
    return finish(draw(type(input), sampler, layout, dtype, device, generator), options)
