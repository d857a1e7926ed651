"""Resizing sequences and images, one dim at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..._core import dtypes
from ..._core.shape import Dims, as_ints
from ..._dispatch import op
from ..._tensor import Tensor
from .common import constant, image_layout, laid_out, require_float, shown_as
from .pooling import adaptive_avg_pool1d, adaptive_avg_pool2d

__all__ = ["interpolate"]

# What each mode is called in a `grad_fn`, and how many dims it resizes.
_MODES = {
    "nearest": ("Nearest", (1, 2, 3)),
    "nearest-exact": ("NearestExact", (1, 2, 3)),
    "linear": ("Linear", (1,)),
    "bilinear": ("Bilinear", (2,)),
    "area": ("", (1, 2)),
}


def _nearest(input: Tensor, dim: int, count: int, step: float, is_exact: bool) -> Tensor:
    # In float32, as PyTorch rounds it: an exact multiple may fall on either side.
    places = (np.arange(count, dtype=np.float32) + 0.5 * is_exact) * np.float32(step)
    sources = np.minimum(places.astype(np.int64), input.shape[dim] - 1)
    return input.index_select(dim, constant(sources, input))


def _has_whole_steps(input: Tensor, sizes: Sequence[int]) -> bool:
    """Whether "nearest" ignores the scale factor for a dim that keeps its size or doubles.

    PyTorch does so in one of its two kernels: that for small images, and for channels last.
    """
    has_channels_last = (
        input.ndim > 3 and input.shape[1] > 3 and input.movedim(1, -1).is_contiguous()
    )
    return has_channels_last or (input.ndim == 4 and sum(sizes) <= 128)


def _linear(input: Tensor, dim: int, count: int, step: float, align_corners: bool) -> Tensor:
    last, places = input.shape[dim] - 1, np.arange(count, dtype=input._dtype._computed)
    if align_corners or count == last + 1:
        places *= last / max(count - 1, 1)
    else:
        places = ((places + 0.5) * step - 0.5).clip(0)
    below = np.minimum(places.astype(np.int64), last)
    share = constant((places - below).clip(0, 1).reshape(-1, *[1] * (input.ndim - dim - 1)), input)
    low, high = (
        input.index_select(dim, constant(i, input)) for i in (below, np.minimum(below + 1, last))
    )
    return low * (1 - share) + high * share


def _sizes_and_steps(
    old: Sequence[int], size: Dims | None, factor: float | Sequence[float] | None, recompute: bool
) -> tuple[list[int], list[float]]:
    """The new sizes, and how far apart the new elements lie in the old ones."""
    if size is not None and factor is not None:
        raise ValueError("only one of size or scale_factor should be defined")
    given = factor if size is None else size
    if given is None:
        raise ValueError("either size or scale_factor should be defined")
    wanted = given if isinstance(given, Sequence) else [given] * len(old)
    if len(wanted) != len(old):
        raise ValueError(
            "Input and output must have the same number of spatial dimensions, but got input with "
            f"spatial dimensions of {list(old)} and output size of {given}."
        )
    if not all(map(math.isfinite, wanted)):
        raise ValueError(f"scale_factor must be finite, but got {given}")
    if size is None:
        sizes = [math.floor(n * scale) for n, scale in zip(old, wanted, strict=True)]
    else:
        sizes = list(as_ints(size)) * (1 if isinstance(size, Sequence) else len(old))
    if min(*old, *sizes) <= 0:
        raise RuntimeError(
            f"Input and output sizes should be greater than 0, but got {list(old)} and {sizes}"
        )
    if size is None and not recompute:
        return sizes, [1 / scale for scale in wanted]
    return sizes, [before / after for before, after in zip(old, sizes, strict=True)]


@op
def interpolate(
    input: Tensor,
    size: Dims | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
) -> Tensor:
    """Resize the dims after (N, C), to `size` or by `scale_factor`.

    The modes are "nearest", "nearest-exact", "linear", "bilinear" and "area".

    >>> torch.nn.functional.interpolate(torch.tensor([[[1.0, 2.0]]]), scale_factor=2)
    tensor([[[1., 1., 2., 2.]]])
    """
    old = input._shape[2:]
    if mode not in _MODES:
        raise NotImplementedError(f"tensorlite lacks the mode {mode!r}: it has {', '.join(_MODES)}")
    name, ranks = _MODES[mode]
    if len(old) not in ranks:
        wanted = " or ".join(f"{rank + 2}D" for rank in ranks)
        raise NotImplementedError(f"Got {input.ndim}D input, but {mode} mode needs {wanted} input")
    is_linear = mode.endswith("linear")
    if align_corners is not None and not is_linear:
        raise ValueError("align_corners option can only be set with the interpolating modes")
    sizes, steps = _sizes_and_steps(old, size, scale_factor, bool(recompute_scale_factor))
    if mode == "area":
        return (adaptive_avg_pool1d if len(old) == 1 else adaptive_avg_pool2d)(input, sizes)
    if is_linear or input._dtype is not dtypes.uint8:
        require_float(f"upsample_{mode}", input)
    if mode == "nearest" and _has_whole_steps(input, sizes):
        steps = [
            before / after if after in (before, 2 * before) else step
            for before, after, step in zip(old, sizes, steps, strict=True)
        ]
    result = input
    for dim, count, step in zip(range(2, input.ndim), sizes, steps, strict=True):
        if is_linear:
            result = _linear(result, dim, count, step, bool(align_corners))
        else:
            result = _nearest(result, dim, count, step, mode == "nearest-exact")
    result = laid_out(result, image_layout(result._shape, input))
    return shown_as(f"Upsample{name}{len(old)}DBackward0", result)
