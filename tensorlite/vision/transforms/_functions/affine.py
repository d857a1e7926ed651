"""Rotating, shifting, scaling and shearing: each new pixel looks up where it came from."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tensorlite as torch

from .... import Tensor
from ...._core.tracebacks import entry_point
from ....nn.functional import grid_sample
from .images import (
    Fill,
    Interpolation,
    InterpolationMode,
    Picture,
    as_mode,
    fill_values,
    get_image_size,
    needs_pillow,
    pillow_fill,
    pillow_filter,
    through_floats,
)

Point = Sequence[float]  # (x, y)
Matrix = list[list[float]]  # 2 x 3, from a new pixel's (x, y, 1) to its old place


@entry_point
def rotate(
    img: Picture,
    angle: float,
    interpolation: Interpolation = InterpolationMode.NEAREST,
    expand: bool = False,
    center: Point | None = None,
    fill: Fill = None,
) -> Picture:
    """Turn anticlockwise by `angle` degrees. With `expand`, the image grows to keep its corners.

    >>> rotate(torch.tensor([[[1, 2], [3, 4]]]), 90)
    tensor([[[2, 4],
             [1, 3]]])
    """
    if needs_pillow(img):
        pivot = None if center is None else (center[0], center[1])
        resample, color = pillow_filter(interpolation), pillow_fill(fill, img)
        return img.rotate(angle, resample, expand, pivot, fillcolor=color)
    size = get_image_size(img)
    matrix = _inverse_matrix(_from_middle(center, size), -angle, (0, 0), 1, (0, 0))
    return _warp(img, matrix, _expanded(matrix, size) if expand else size, interpolation, fill)


@entry_point
def affine(
    img: Picture,
    angle: float,
    translate: Point,
    scale: float,
    shear: float | Point,
    interpolation: Interpolation = InterpolationMode.NEAREST,
    fill: Fill = None,
    center: Point | None = None,
) -> Picture:
    """Shear, turn clockwise and scale about `center`, then shift by `translate`, which is (x, y).

    Angles are in degrees. One `shear` is along x, and two are along x and y.
    """
    if len(translate) != 2:
        raise ValueError("Argument translate should be a sequence of length 2")
    if scale <= 0:
        raise ValueError("Argument scale should be positive")
    shears = list(shear) if isinstance(shear, Sequence) else [shear, 0]
    if len(shears) not in (1, 2):
        raise ValueError(f"Shear should be a sequence containing two values. Got {shear}")
    size = get_image_size(img)
    if needs_pillow(img):
        from PIL.Image import Transform

        pivot = (img.width / 2, img.height / 2) if center is None else center
        upper, lower = _inverse_matrix(pivot, angle, translate, scale, shears)
        resample, color = pillow_filter(interpolation), pillow_fill(fill, img)
        return img.transform(img.size, Transform.AFFINE, upper + lower, resample, fillcolor=color)
    matrix = _inverse_matrix(_from_middle(center, size), angle, translate, scale, shears)
    return _warp(img, matrix, size, interpolation, fill)


def _from_middle(center: Point | None, size: list[int]) -> Point:
    """Pillow measures from the top left corner, and `grid_sample` from the middle."""
    return (0, 0) if center is None else (center[0] - size[0] / 2, center[1] - size[1] / 2)


def _inverse_matrix(
    center: Point, angle: float, shift: Point, scale: float, shear: Point
) -> Matrix:
    turn, shear_x, shear_y = map(math.radians, (angle, shear[0], shear[-1]))
    # Shearing and turning is [[a, b], [c, d]], and its determinant is 1.
    cos, sin = math.cos(turn - shear_y), math.sin(turn - shear_y)
    a, c = cos / math.cos(shear_y), sin / math.cos(shear_y)
    b = -cos * math.tan(shear_x) / math.cos(shear_y) - math.sin(turn)
    d = -sin * math.tan(shear_x) / math.cos(shear_y) + math.cos(turn)
    inverse = [(d / scale, -b / scale), (-c / scale, a / scale)]
    x, y = -center[0] - shift[0], -center[1] - shift[1]
    return [[p, q, p * x + q * y + back] for (p, q), back in zip(inverse, center, strict=True)]


def _expanded(matrix: Matrix, size: list[int]) -> list[int]:
    """The width and height that hold all four corners."""
    half = torch.tensor(size, dtype=torch.float32) / 2
    x, y = half.tolist()
    corners = half.new_tensor([[-x, -y, 1], [-x, y, 1], [x, y, 1], [x, -y, 1]])
    moved = corners @ half.new_tensor(matrix).T + half
    moved = (moved / 1e-4).trunc() * 1e-4  # or a rounding error could add a row
    return [int(length) for length in moved.amax(0).ceil() - moved.amin(0).floor()]


def _warp(
    img: Tensor, matrix: Matrix, size: list[int], interpolation: Interpolation, fill: Fill
) -> Tensor:
    mode = as_mode(interpolation).value
    if mode not in ("nearest", "bilinear"):
        raise ValueError(f"Interpolation mode '{mode}' is unsupported with Tensor input")

    def sample(batch: Tensor) -> Tensor:
        grid = _grid(matrix, size, batch).expand(len(batch), -1, -1, -1)
        result = grid_sample(batch, grid, mode, align_corners=False)
        if fill is None:
            return result
        inside = grid_sample(torch.ones_like(batch[:, :1]), grid, mode, align_corners=False)
        color = batch.new_tensor(fill_values(fill, batch.shape[1])).view(-1, 1, 1)
        return result * inside + (1 - inside) * color

    return through_floats(img, sample)


def _grid(matrix: Matrix, size: list[int], batch: Tensor) -> Tensor:
    """For each new pixel its old place, where the old image runs from -1 to 1."""
    width, height = size
    pixels = batch.new_ones((height, width, 3))
    pixels[..., 0] = torch.arange(width, device=batch.device) - (width - 1) / 2
    pixels[..., 1] = torch.arange(height, device=batch.device)[:, None] - (height - 1) / 2
    to_old = batch.new_tensor(matrix).T / (batch.new_tensor(get_image_size(batch)) / 2)
    return (pixels.view(-1, 3) @ to_old).view(1, height, width, 2)
