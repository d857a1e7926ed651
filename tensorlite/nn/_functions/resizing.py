"""Resizing sequences, images and volumes, one dim at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import index
from typing import SupportsFloat

import numpy as np

from ..._core import dtypes, errors
from ..._core.ordering import contiguous_format
from ..._core.shape import Dims, as_ints
from ..._dispatch import light_op, op
from ..._kernels import resampling
from ..._kernels.resampling import Taps
from ..._tensor import Tensor
from .common import constant, image_layout, laid_out, require_float, shown_as, widened
from .pooling_driver import adaptive_avg_pool

__all__ = [
    "interpolate", "pixel_shuffle", "pixel_unshuffle", "upsample", "upsample_bilinear",
    "upsample_nearest",
]  # fmt: skip

Factors = float | Sequence[float]

# How many dims each mode resizes.
_RANKS = {
    "nearest": (1, 2, 3), "linear": (1,), "bilinear": (2,), "bicubic": (2,), "trilinear": (3,),
    "lanczos": (2,), "area": (1, 2, 3), "nearest-exact": (1, 2, 3),
}  # fmt: skip


def _check_mode(rank: int, mode: str, align_corners: bool | None, antialias: bool) -> None:
    if align_corners is not None and mode in ("nearest", "area", "nearest-exact"):
        raise ValueError(
            "align_corners option can only be set with the interpolating modes: linear | bilinear "
            "| bicubic | trilinear"
        )
    if antialias and (rank != 2 or mode not in ("bilinear", "bicubic", "lanczos")):
        raise ValueError(
            "Anti-alias option is restricted to bilinear, bicubic, and lanczos modes and requires "
            "a 4-D tensor as input"
        )
    if rank not in _RANKS.get(mode, ()):
        if mode in ("linear", "bilinear", "trilinear") and 1 <= rank <= 3:
            raise NotImplementedError(
                f"Got {rank + 2}D input, but {mode} mode needs {_RANKS[mode][0] + 2}D input"
            )
        raise NotImplementedError(
            f"Input Error: Only 3D, 4D and 5D input Tensors supported (got {rank + 2}D) for the "
            f"modes: {' | '.join(_RANKS)} (got {mode})"
        )
    if mode == "lanczos" and not antialias:
        raise ValueError("Lanczos mode requires antialias=True")
    if mode == "lanczos" and align_corners:
        raise ValueError("Lanczos mode does not support align_corners=True")


def _check_count(old: Sequence[int], given: Dims | Factors | None) -> None:
    if isinstance(given, Sequence) and len(given) != len(old):
        raise ValueError(
            "Input and output must have the same number of spatial dimensions, but got input with "
            f"spatial dimensions of {list(old)} and output size of {given}. Please provide input "
            "tensor in (N, C, d1, d2, ...,dK) format and output size in (o1, o2, ...,oK) format."
        )


def _sizes_and_steps(
    old: Sequence[int], size: Dims | None, factor: Factors | None, recompute: bool
) -> tuple[list[int], list[float]]:
    """The new sizes, and how far apart the new elements lie in the old ones."""
    if size is not None and factor is not None:
        raise ValueError("only one of size or scale_factor should be defined")
    given = factor if size is None else size
    if given is None:
        raise ValueError("either size or scale_factor should be defined")
    wanted = given if isinstance(given, Sequence) else [given] * len(old)
    if not all(isinstance(number, SupportsFloat) for number in wanted):
        raise TypeError(f"size and scale_factor must hold numbers, but got {given}")
    if not all(map(math.isfinite, wanted)):
        raise ValueError(f"scale_factor must be finite, but got {given}")
    if size is None:
        sizes = [math.floor(n * scale) for n, scale in zip(old, wanted, strict=True)]
    else:
        sizes = list(as_ints(size)) * (1 if isinstance(size, Sequence) else len(old))
    if min(*old, *sizes) <= 0:
        before, after = (
            ", ".join(map("{}: {}".format, "DHW"[-len(old) :], shape)) for shape in (old, sizes)
        )
        raise RuntimeError(
            f"Input and output sizes should be greater than 0, but got input ({before}) and output "
            f"({after})"
        )
    if size is None and not recompute:
        return sizes, [1 / float(scale) for scale in wanted]
    return sizes, [before / after for before, after in zip(old, sizes, strict=True)]


def _is_for_image_kernel(input: Tensor, sizes: Sequence[int]) -> bool:
    """PyTorch has two "nearest" kernels. One is for small images, and for channels last."""
    has_channels_last = (
        input.ndim > 3 and input.shape[1] > 3 and input.movedim(1, -1).is_contiguous()
    )
    return has_channels_last or (input.ndim == 4 and sum(sizes) <= 128)


def _nearest(input: Tensor, sizes: list[int], steps: list[float], is_exact: bool) -> Tensor:
    """Picks the pixels that PyTorch's kernel for this input picks.

    The one for images always computes in float32, and its "nearest" ignores the scale factor for a
    dim that keeps its size or doubles.
    """
    result, is_image = input, _is_for_image_kernel(input, sizes)
    is_wide = input._dtype is dtypes.float64 and not is_image
    dtype = np.dtype(np.float64 if is_wide else np.float32)
    rounds_steps, is_fused = is_image and not is_exact, is_exact and not (is_image or is_wide)
    for dim in reversed(range(-len(sizes), 0)):
        size, count = input._shape[dim], sizes[dim]
        step = size / count if rounds_steps and count in (size, 2 * size) else steps[dim]
        sources = resampling.nearest_sources(size, count, step, is_exact, dtype, is_fused)
        result = result.index_select(dim, constant(sources, input))
    return result


def _taps(
    input: Tensor, dim: int, count: int, step: float, mode: str, aligned: bool, antialias: bool
) -> Taps:
    size, is_bytes = input._shape[dim], input._dtype is dtypes.uint8
    dtype = np.dtype(np.float64) if is_bytes else input._dtype._computed
    if aligned:
        step = (size - 1) / (count - 1) if count > 1 else 0
    if count == size and (antialias or is_bytes or mode != "bicubic"):  # whatever the scale factor
        return Taps(np.arange(size, dtype=np.int64)[None], np.ones((1, size), dtype))
    if antialias:
        return resampling.antialiased_taps(size, count, step, mode, dtype)
    places = resampling.places_of(count, step, aligned, dtype)
    return (resampling.cubic_taps if mode == "bicubic" else resampling.linear_taps)(size, places)


def _without_unread(input: Tensor, dim: int, taps: Taps) -> tuple[Tensor, Taps]:
    """If `taps` skip much of `dim`, drop those slices, so that other dims need not blend them."""
    if 3 * taps.sources.size > 2 * input._shape[dim] or dim == input.ndim - 1:
        return input, taps
    read, sources = np.unique(taps.sources, return_inverse=True)
    renumbered = Taps(sources.reshape(taps.sources.shape).astype(np.int64), taps.weights)
    return input.index_select(dim, constant(read, input)), renumbered


def _blend(input: Tensor, dim: int, taps: Taps) -> Tensor:
    if input._dtype is dtypes.uint8:
        return Tensor._new(resampling.blend_bytes(input._array, dim, taps), input._dtype)
    weights = taps.weights.reshape(*taps.weights.shape, *[1] * (input.ndim - dim - 1))
    terms = (
        input.index_select(dim, constant(sources, input)) * constant(weight, input)
        for sources, weight in zip(taps.sources, weights, strict=True)
    )
    return sum(terms, next(terms))


@op
def interpolate(
    input: Tensor,
    size: Dims | None = None,
    scale_factor: Factors | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resize the dims after (N, C). The result is a new tensor.

    Args:
        input: (N, C, L), (N, C, H, W) or (N, C, D, H, W). Images may also be uint8.
        size: the new sizes, or one size for all those dims.
        scale_factor: in place of `size`. A dim of size n becomes floor(n * scale_factor).
        mode: "nearest", "nearest-exact" or "area" at any rank; "linear" for sequences;
            "bilinear", "bicubic" or "lanczos" for images; "trilinear" for volumes.
        align_corners: line up the centres of the corner pixels, and not their outer edges.
        recompute_scale_factor: place the pixels by the rounded sizes, not by `scale_factor`.
        antialias: when an image shrinks, let every pixel count, as Pillow does.

    It fails if the mode does not suit the rank, as for an image without its batch dim, or unless
    exactly one of `size` and `scale_factor` is given.

    >>> torch.nn.functional.interpolate(torch.tensor([[[1.0, 2.0]]]), scale_factor=2)
    tensor([[[1., 1., 2., 2.]]])
    """
    old = input._shape[2:]
    _check_count(old, scale_factor if size is None else size)
    _check_mode(len(input._shape) - 2, mode, align_corners, antialias)
    sizes, steps = _sizes_and_steps(old, size, scale_factor, bool(recompute_scale_factor))
    if mode == "area":
        return adaptive_avg_pool(len(old), input, sizes)
    if input._dtype is not dtypes.uint8 or mode in ("linear", "trilinear"):
        require_float(f"upsample_{mode}", input)
    if mode.startswith("nearest"):
        result = _nearest(input, sizes, steps, mode == "nearest-exact")
    else:
        result, all_taps = input, {}
        for dim, (count, step) in enumerate(zip(sizes, steps, strict=True), 2):
            taps = _taps(input, dim, count, step, mode, bool(align_corners), antialias)
            result, all_taps[dim] = _without_unread(result, dim, taps)
        result = widened(result)
        for dim, taps in reversed(all_taps.items()):
            result = _blend(result, dim, taps)
        result = result.to(input._dtype)
    result = laid_out(result, image_layout(result._shape, input))
    name = f"{mode.title().replace('-', '')}{len(old)}D{'Aa' if antialias else ''}"
    return shown_as(f"Upsample{name}Backward0", result)


def _warn_of_old_name(name: str) -> None:
    errors.warn(f"`nn.functional.{name}` is deprecated. Use `nn.functional.interpolate` instead.")


@light_op
def upsample(
    input: Tensor,
    size: Dims | None = None,
    scale_factor: Factors | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    """The old name of `interpolate`."""
    _warn_of_old_name("upsample")
    return interpolate(input, size, scale_factor, mode, align_corners)


@light_op
def upsample_nearest(
    input: Tensor, size: Dims | None = None, scale_factor: Factors | None = None
) -> Tensor:
    """The old name of `interpolate` in its default mode."""
    _warn_of_old_name("upsample_nearest")
    return interpolate(input, size, scale_factor)


@light_op
def upsample_bilinear(
    input: Tensor, size: Dims | None = None, scale_factor: Factors | None = None
) -> Tensor:
    """The old name of `interpolate` with `mode="bilinear"` and `align_corners=True`."""
    _warn_of_old_name("upsample_bilinear")
    return interpolate(input, size, scale_factor, "bilinear", align_corners=True)


def _check_shuffle(name: str, input: Tensor, argument: str, factor: int) -> None:
    if len(input._shape) < 3:
        raise RuntimeError(
            f"{name} expects input to have at least 3 dimensions, but got input with {input.ndim} "
            "dimension(s)"
        )
    if index(factor) <= 0:
        raise RuntimeError(f"{name} expects a positive {argument}, but got {factor}")


def _shuffled(name: str, input: Tensor, moved: Tensor, sizes: Sequence[int]) -> Tensor:
    result = moved.reshape(*input._shape[:-3], *sizes).clone(memory_format=contiguous_format)
    if input.ndim == 4:
        result = laid_out(result, image_layout(result._shape, input))
    return shown_as(name, result)


@light_op
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    """Trade channels for pixels: copy (..., C * r * r, H, W) to (..., C, H * r, W * r).

    >>> torch.nn.functional.pixel_shuffle(torch.arange(4).view(4, 1, 1), 2)
    tensor([[[0, 1],
             [2, 3]]])
    """
    _check_shuffle("pixel_shuffle", input, "upscale_factor", upscale_factor)
    (*outer, channels, height, width), r = input._shape, index(upscale_factor)
    if channels % r**2:
        raise RuntimeError(
            "pixel_shuffle expects its input's 'channel' dimension to be divisible by the square "
            f"of upscale_factor, but input.size(-3)={channels} is not divisible by {r**2}"
        )
    channels //= r**2
    moved = input.reshape(*outer, channels, r, r, height, width).movedim((-4, -3), (-3, -1))
    return _shuffled("PixelShuffleBackward0", input, moved, (channels, height * r, width * r))


@light_op
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    """Undo `pixel_shuffle`: copy (..., C, H * r, W * r) to (..., C * r * r, H, W)."""
    _check_shuffle("pixel_unshuffle", input, "downscale_factor", downscale_factor)
    (*outer, channels, height, width), r = input._shape, index(downscale_factor)
    for side, dim in (("height", -2), ("width", -1)):
        if input._shape[dim] % r:
            raise RuntimeError(
                f"pixel_unshuffle expects {side} to be divisible by downscale_factor, but "
                f"input.size({dim})={input._shape[dim]} is not divisible by {r}"
            )
    height, width = height // r, width // r
    moved = input.reshape(*outer, channels, height, r, width, r).movedim((-3, -1), (-4, -3))
    return _shuffled("PixelUnshuffleBackward0", input, moved, (channels * r * r, height, width))
