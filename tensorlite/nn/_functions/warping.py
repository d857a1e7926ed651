"""Warping images: a grid says where each new pixel is read from, as (x, y) between -1 and 1."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce
from itertools import product

from ... import linspace, stack
from ..._core import errors
from ..._core.shape import as_ints
from ..._dispatch import light_op
from ..._tensor import Tensor
from .common import require_float, require_same_dtype, shown_as, widened

__all__ = ["affine_grid", "grid_sample"]

# A neighbour of each place along one dim: its position, and its weight.
Neighbour = tuple[Tensor, Tensor]


def _is_aligned(align_corners: bool | None) -> bool:
    if align_corners is None:
        errors.warn(
            "Default grid_sample and affine_grid behavior has changed to align_corners=False since "
            "1.3.0. Please specify align_corners=True if the old behavior is desired. See the "
            "documentation of grid_sample for details."
        )
    return bool(align_corners)


@light_op
def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    """The grid with which `grid_sample` rotates, scales, shears and shifts.

    Args:
        theta: a matrix for each image, (N, 2, 3), or for each volume, (N, 3, 4). It takes a new
            pixel's (x, y, 1) to the place that the pixel is read from.
        size: the shape of the warped batch, (N, C, H, W) or (N, C, D, H, W).
        align_corners: as in `grid_sample`. Give both the same.

    The result has shape (N, H, W, 2) or (N, D, H, W, 3).

    >>> mirror = torch.tensor([[[-1.0, 0, 0], [0, 1, 0]]])
    >>> torch.nn.functional.affine_grid(mirror, (1, 1, 1, 2), align_corners=False)
    tensor([[[[ 0.5000,  0.0000],
              [-0.5000,  0.0000]]]])
    """
    is_aligned, shape = _is_aligned(align_corners), as_ints(size)
    rank = len(shape) - 2
    if not theta._dtype.is_floating_point:
        raise ValueError(f"Expected theta to have floating point type, but got {theta.dtype}")
    if rank not in (2, 3):
        raise NotImplementedError(
            "affine_grid only supports 4D and 5D sizes, for 2D and 3D affine transforms, "
            f"respectively. Got size {size}."
        )
    if theta._shape[1:] != (rank, rank + 1):
        raise ValueError(
            f"Expected a batch of {rank}D affine matrices of shape Nx{rank}x{rank + 1} for size "
            f"{size}. Got {theta.shape}."
        )
    if min(shape) <= 0:
        raise ValueError(f"Expected non-zero, positive output size. Got {size}")
    count, _, *sizes = shape
    coordinates = []
    for dim, n in enumerate(reversed(sizes)):  # x comes first, and runs along the last dim
        line = linspace(-1, 1, n, dtype=theta._dtype, device=theta._device)
        line = line if is_aligned and n > 1 else line * (n - 1) / n
        coordinates.append(line.view(n, *[1] * dim).expand(sizes))
    points = stack([*coordinates, theta.new_ones(sizes)], -1).view(1, -1, rank + 1)
    grid = points.expand(count, -1, -1).bmm(theta.mT).view(count, *sizes, rank).clone()
    return shown_as("AffineGridGeneratorBackward0", grid)


def _check_sampling(input: Tensor, grid: Tensor, mode: str, padding_mode: str) -> None:
    if mode not in ("bilinear", "nearest", "bicubic"):
        raise ValueError(
            "nn.functional.grid_sample(): expected mode to be 'bilinear', 'nearest' or 'bicubic', "
            f"but got: '{mode}'"
        )
    if padding_mode not in ("zeros", "border", "reflection"):
        raise ValueError(
            "nn.functional.grid_sample(): expected padding_mode to be 'zeros', 'border', or "
            f"'reflection', but got: '{padding_mode}'"
        )
    shape, places = list(input._shape), list(grid._shape)
    both = f"but got input with sizes {shape} and grid with sizes {places}"
    problem = None
    if shape[:1] != places[:1]:
        problem = f"expected grid and input to have same batch size, {both}"
    elif places[-1:] != [len(shape) - 2]:
        problem = (
            f"expected grid to have size {len(shape) - 2} in last dimension, but got grid with "
            f"sizes {places}"
        )
    elif len(shape) not in (4, 5) or len(places) != len(shape):
        rank = 4 if len(shape) == 4 else 5
        problem = f"expected {rank}D input and grid with same number of dimensions, {both}"
    elif 0 in shape[2:]:
        problem = (
            f"expected input to have non-empty spatial dimensions, but input has sizes {shape} "
            f"with dimension {shape.index(0, 2)} being empty"
        )
    elif mode == "bicubic" and len(shape) == 5:
        problem = "bicubic interpolation only supports 4D input"
    if problem:
        raise RuntimeError(f"grid_sampler(): {problem}")
    require_float("grid_sampler_2d_cpu_kernel_impl", input)
    require_same_dtype(input, grid)


def _in_pixels(coordinate: Tensor, size: int, is_aligned: bool) -> Tensor:
    """From -1 to 1, to a scale on which the pixels' centres lie at 0, 1, 2 and so on."""
    if is_aligned:
        return (coordinate + 1) * ((size - 1) / 2)
    # Rounded once, as in PyTorch: that decides which pixel is nearest to a place halfway.
    return ((coordinate + 1).double() * (size / 2) - 0.5).to(coordinate._dtype)


def _brought_inside(place: Tensor, size: int, padding_mode: str, is_aligned: bool) -> Tensor:
    if padding_mode == "zeros":
        return place
    if padding_mode == "reflection" and size > 1:
        edge, period = (0.0, 2 * (size - 1)) if is_aligned else (-0.5, 2 * size)
        beyond = (place - edge).abs() % period
        place = beyond.minimum(period - beyond) + edge
    return place.where(place > 0, 0).where(~(place >= size - 1), size - 1)  # NaN becomes 0


def _cubic_weights(share: Tensor) -> list[Tensor]:
    """Keys' cubic at the four pixels around a place that is `share` beyond the second."""
    a = -0.75
    near = [((a + 2) * d - (a + 3)) * d * d + 1 for d in (share, 1 - share)]
    far = [((a * d - 5 * a) * d + 8 * a) * d - 4 * a for d in (share + 1, 2 - share)]
    return [far[0], *near, far[1]]


def _neighbours(
    place: Tensor, size: int, mode: str, padding_mode: str, is_aligned: bool
) -> list[Neighbour]:
    if mode == "bicubic":
        below = place.detach().floor()
        return [
            (_brought_inside(below + offset, size, padding_mode, is_aligned), weight)
            for offset, weight in enumerate(_cubic_weights(place - below), -1)
        ]
    place = _brought_inside(place, size, padding_mode, is_aligned)
    if mode == "nearest":  # a weight of 1, through which the grid gets its gradient of 0
        return [(place.detach().round(), place.nan_to_num() * 0 + 1)]
    below = place.detach().floor()
    share = place - below
    return [(below, 1 - share), (below + 1, share)]


@light_op
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """Read images at the places that `grid` lists. Both get a gradient.

    Args:
        input: (N, C, H, W), or volumes (N, C, D, H, W).
        grid: (N, new H, new W, 2), or (N, new D, new H, new W, 3). Each place is (x, y) or
            (x, y, z), where (-1, -1) is the top left and (1, 1) the bottom right.
        mode: "bilinear", "nearest" or, for images, "bicubic".
        padding_mode: what lies outside: "zeros", "border" or "reflection".
        align_corners: whether -1 and 1 are the centres of the corner pixels, or their outer edges.

    The result has shape (N, C, new H, new W). It fails if the two differ in N or in dtype.

    >>> image, centre = torch.tensor([[[[1.0, 2.0], [3.0, 4.0]]]]), torch.zeros(1, 1, 1, 2)
    >>> torch.nn.functional.grid_sample(image, centre, align_corners=False)
    tensor([[[[2.5000]]]])
    """
    _check_sampling(input, grid, mode, padding_mode)
    is_aligned, (count, channels, *sizes) = _is_aligned(align_corners), input._shape
    pixels, points = widened(input).flatten(2), widened(grid).flatten(1, -2).unsqueeze(1)
    by_dim = []
    for dim, size in enumerate(sizes):
        place = _in_pixels(points[..., -1 - dim], size, is_aligned)
        step = math.prod(sizes[dim + 1 :])
        by_dim.append(
            [
                (at.nan_to_num().clamp(0, size - 1).long() * step, (at >= 0) & (at < size), weight)
                for at, weight in _neighbours(place, size, mode, padding_mode, is_aligned)
            ]
        )

    def term(corner: Sequence[tuple[Tensor, ...]]) -> Tensor:
        offsets, insides, weights = zip(*corner, strict=True)
        values = pixels.gather(2, reduce(Tensor.add, offsets).expand(-1, channels, -1))
        return values.where(reduce(Tensor.logical_and, insides), 0).mul(reduce(Tensor.mul, weights))

    total = reduce(Tensor.add, map(term, product(*by_dim))).to(input._dtype)
    result = total.reshape(count, channels, *grid._shape[1:-1]).clone()
    return shown_as(f"GridSampler{len(sizes)}DBackward0", result)
