"""Resizing the dims after the batch and the channels. Positions are worked out in F64."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from .._autograd.graph import unchanged
from .._core import dtypes
from .._core.devices import move
from .._core.shape import Shape as Ints
from .._kernels.quiet import quietly
from .._kernels.resampling import linear_taps, places_of
from .._tensor import Tensor as Core
from ._dtype import converted
from ._errors import Error
from ._graph import record, refuse_backward
from ._operands import check_computable, read_flag, read_number
from ._shape import of_rank, read_shape

if TYPE_CHECKING:
    from ._tensor import Tensor


def _read_sizes(op: str, t: Tensor, *targets: int) -> tuple[Ints, Ints]:
    """The old sizes, and the new ones."""
    new, old = read_shape(op, targets), of_rank(len(targets) + 2, t._core._shape)[2:]
    check_computable("map1", t._core._dtype)
    if 0 in old:
        raise Error(f"{op}: an input of size {list(old)} has no elements to take")
    return old, new


def _taken(values: np.ndarray, axis: int, sources: np.ndarray, like: Core) -> np.ndarray:
    return values.take(move(sources.astype(np.intp), like._device), axis)


def _nearest(op: str, t: Tensor, *targets: int) -> Tensor:
    core, (old, new) = t._core, _read_sizes(op, t, *targets)
    values = core._array
    for axis, (size, count) in enumerate(zip(old, new, strict=True), 2):
        places = np.arange(count) * (size / max(count, 1))
        values = _taken(values, axis, np.minimum(places, size - 1), core)
    result = t._computed(core._new(values, core._dtype))
    if t._step:
        factors, remainders = zip(*map(divmod, new, old), strict=True)
        record(result, (t, _summed_over_copies, old, factors[0]))
        if any(remainders) or len(set(factors)) > 1:
            kind = "integer" if any(remainders) else "uniform"
            refuse_backward(result, f"backward not supported for non {kind} upscaling factors")
    return result


def _summed_over_copies(grad: Core, sizes: Ints, factor: int) -> Core:
    for dim, size in enumerate(sizes, 2):
        grad = grad.unflatten(dim, (size, factor)).sum(dim + 1)
    return grad


def upsample_nearest1d(t: Tensor, target_size: int) -> Tensor:
    """Resize (batch, channels, length) by copying. Only a whole factor has a gradient.

    >>> torch.candle.Tensor.new([[[1, 2]]]).upsample_nearest1d(4).to_vec3()
    [[[1, 1, 2, 2]]]
    """
    return _nearest("upsample_nearest1d", t, target_size)


def upsample_nearest2d(t: Tensor, target_h: int, target_w: int) -> Tensor:
    """Resize (batch, channels, h, w) by copying. Only one whole factor for both has a gradient."""
    return _nearest("upsample_nearest2d", t, target_h, target_w)


@quietly
def _bilinear(t: Tensor, new: Ints, steps: list[float], align_corners: bool) -> Tensor:
    """`steps` is how far apart the new pixels lie among the old, unless the corners are aligned."""
    core = t._core
    values = converted(core, dtypes.float64)._array
    for axis in (3, 2) if new != core._shape[2:] else ():
        size, count = core._shape[axis], new[axis - 2]
        step = (size - 1) / max(count - 1, 1) if align_corners else steps[axis - 2]
        taps = linear_taps(size, places_of(count, step, align_corners, np.dtype(np.float64)))
        weights = move(taps.weights.reshape(2, count, *[1] * (3 - axis)), core._device)
        below, above = (_taken(values, axis, sources, core) for sources in taps.sources)
        values = below * weights[0] + above * weights[1]
    result = t._computed(converted(core._new(values.copy(), dtypes.float64), core._dtype))
    if t._step:
        record(result, (t, unchanged))  # the node is in the graph, but its rule never runs
        refuse_backward(result, "backward not supported for upsample_bilinear2d")
    return result


def upsample_bilinear2d(t: Tensor, target_h: int, target_w: int, align_corners: bool) -> Tensor:
    """Resize (batch, channels, h, w) by blending neighbours. It has no gradient."""
    op = "upsample_bilinear2d"
    old, new = _read_sizes(op, t, target_h, target_w)
    steps = [size / max(count, 1) for size, count in zip(old, new, strict=True)]
    return _bilinear(t, new, steps, read_flag(op, align_corners))


def upsample_bilinear2d_with_scale(
    t: Tensor, scale_h: float, scale_w: float, align_corners: bool
) -> Tensor:
    """`upsample_bilinear2d` to the old sizes times these factors, rounded down."""
    op = "upsample_bilinear2d_with_scale"
    scales = read_number(op, scale_h), read_number(op, scale_w)
    if not all(0 < scale < math.inf for scale in scales):
        raise Error(f"{op}: the factors must be positive and finite, got {scale_h} and {scale_w}")
    targets = [int(size * scale) for size, scale in zip(t.dims4()[2:], scales, strict=True)]
    old, new = _read_sizes(op, t, *targets)
    align_corners = read_flag(op, align_corners)
    return t.clone() if new == old else _bilinear(t, new, [1 / s for s in scales], align_corners)
