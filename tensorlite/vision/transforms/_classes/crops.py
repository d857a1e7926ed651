"""Transforms that resize, pad, crop or flip."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tensorlite as torch

from .. import functional as F
from .._functions.geometry import PaddingMode, four_sides, resample
from .._functions.images import Fill, Interpolation, Ints, Picture, as_pair
from .base import ImageTransform, Params, Sometimes, below, first_of_one_size, listed, uniform

Box = tuple[int, int, int, int]  # top, left, height, width


class Resize(ImageTransform):
    """Resize to `(height, width)`. One number is the shorter side, and keeps the proportions.

    >>> Resize(10)(torch.zeros(3, 20, 30)).shape
    torch.Size([3, 10, 15])
    """

    _shown_ = ("size", "interpolation", "max_size", "antialias")

    def __init__(
        self,
        size: Ints | None,
        interpolation: Interpolation = "bilinear",
        max_size: int | None = None,
        antialias: bool | None = True,
    ) -> None:
        super().__init__()
        if not isinstance(size, (int, Sequence)) and not (size is None and max_size):
            raise TypeError(f"Size should be int or sequence. Got {type(size)}")
        if isinstance(size, Sequence) and len(size) not in (1, 2):
            raise ValueError("If size is a sequence, it should have 1 or 2 values")
        self.size = size
        self.interpolation = self._kept_(interpolation)
        self.max_size = max_size
        self.antialias = antialias

    def transform(self, inpt: Picture, params: Params) -> Picture:
        return resample(
            inpt, self.size, self.interpolation, self.max_size, self.antialias, self._in_bytes_
        )


class CenterCrop(ImageTransform):
    """The middle of the image, `(height, width)` or a square."""

    _shown_ = ("size",)

    def __init__(self, size: Ints) -> None:
        super().__init__()
        self.size = as_pair(size, "size")

    def transform(self, inpt: Picture, params: Params) -> Picture:
        return F.center_crop(inpt, self.size)


class Pad(ImageTransform):
    """Add a border: one width, two (sides, then top and bottom) or (left, top, right, bottom)."""

    _shown_ = ("padding", "fill", "padding_mode")

    def __init__(
        self, padding: Ints, fill: Fill = 0, padding_mode: PaddingMode = "constant"
    ) -> None:
        super().__init__()
        four_sides(padding)
        self.padding = padding
        self.fill = fill
        self.padding_mode = padding_mode

    def transform(self, inpt: Picture, params: Params) -> Picture:
        return F.pad(inpt, self.padding, self.fill, self.padding_mode)


class RandomCrop(ImageTransform):
    """Pad if asked to, then cut out a rectangle of `size` at a random place."""

    def __init__(
        self,
        size: Ints,
        padding: Ints | None = None,
        pad_if_needed: bool = False,
        fill: Fill = 0,
        padding_mode: PaddingMode = "constant",
    ) -> None:
        super().__init__()
        self.size = as_pair(size, "size")
        self.padding = padding
        self.pad_if_needed = pad_if_needed
        self.fill = fill
        self.padding_mode = padding_mode

    @staticmethod
    def get_params(img: Picture, output_size: Sequence[int]) -> Box:
        """A random `(top, left, height, width)`, to crop several images alike."""
        spare = _spare(F.get_dimensions(img)[1:], output_size)
        top, left = _random_corner(*spare)
        return top, left, output_size[0], output_size[1]

    def _sides_(self) -> list[int]:
        return four_sides(self.padding or 0)

    def _corner_(self, spare_rows: int, spare_columns: int) -> tuple[int, int]:
        return _random_corner(spare_rows, spare_columns)

    def make_params(self, flat_inputs: list[Picture]) -> Params:
        _, height, width = F.get_dimensions(first_of_one_size(flat_inputs))
        left, top, right, bottom = self._sides_()
        height, width = top + height + bottom, left + width + right
        rows = columns = 0  # what is lacking is added on both sides
        if self.pad_if_needed:
            rows, columns = max(self.size[0] - height, 0), max(self.size[1] - width, 0)
        spare = _spare((height + 2 * rows, width + 2 * columns), self.size)
        sides = [left + columns, top + rows, right + columns, bottom + rows]
        return {"sides": sides, "corner": self._corner_(*spare)}

    def transform(self, inpt: Picture, params: Params) -> Picture:
        if any(params["sides"]):
            inpt = F.pad(inpt, params["sides"], self.fill, self.padding_mode)
        top, left = params["corner"]
        return F.crop(inpt, top, left, *self.size)

    def extra_repr(self) -> str:
        return f"size={tuple(self.size)}, padding={self.padding}"


def _spare(size: Sequence[int], wanted: Sequence[int]) -> tuple[int, int]:
    """How many rows and columns a crop leaves out."""
    if size[0] < wanted[0] or size[1] < wanted[1]:
        raise ValueError(
            f"Required crop size {tuple(wanted)} is larger than input image size {tuple(size)}"
        )
    return size[0] - wanted[0], size[1] - wanted[1]


def _random_corner(spare_rows: int, spare_columns: int) -> tuple[int, int]:
    if spare_rows == spare_columns == 0:
        return 0, 0
    return below(spare_rows + 1), below(spare_columns + 1)


class RandomResizedCrop(ImageTransform):
    """Cut out a random rectangle and resize it to `size`.

    `scale` bounds its share of the image's area, and `ratio` its width over its height.
    """

    _shown_ = ("size", "scale", "ratio", "interpolation", "antialias")

    def __init__(
        self,
        size: Ints,
        scale: Sequence[float] = (0.08, 1.0),
        ratio: Sequence[float] = (3 / 4, 4 / 3),
        interpolation: Interpolation = "bilinear",
        antialias: bool | None = True,
    ) -> None:
        super().__init__()
        for name, bounds in (("Scale", scale), ("Ratio", ratio)):
            if not isinstance(bounds, Sequence) or len(bounds) != 2:
                raise TypeError(f"{name} should be a sequence of two floats.")
        self.size = as_pair(size, "size")
        self.scale = scale
        self.ratio = ratio
        self.interpolation = self._kept_(interpolation)
        self.antialias = antialias

    @staticmethod
    def get_params(img: Picture, scale: Sequence[float], ratio: Sequence[float]) -> Box:
        """A random `(top, left, height, width)`. After ten that do not fit, it is the middle."""
        _, height, width = F.get_dimensions(img)
        log_ratios = torch.tensor(ratio).log().tolist()
        for _ in range(10):
            area = height * width * uniform(*scale)
            aspect = float(torch.empty(1).uniform_(*log_ratios).exp())
            rows, columns = round(math.sqrt(area / aspect)), round(math.sqrt(area * aspect))
            if 0 < rows <= height and 0 < columns <= width:
                return below(height - rows + 1), below(width - columns + 1), rows, columns
        rows, columns = height, width
        if width / height < min(ratio):
            rows = round(width / min(ratio))
        elif width / height > max(ratio):
            columns = round(height * max(ratio))
        return (height - rows) // 2, (width - columns) // 2, rows, columns

    def make_params(self, flat_inputs: list[Picture]) -> Params:
        return {"box": self.get_params(first_of_one_size(flat_inputs), self.scale, self.ratio)}

    def transform(self, inpt: Picture, params: Params) -> Picture:
        part = F.crop(inpt, *params["box"])
        return resample(part, self.size, self.interpolation, None, self.antialias, self._in_bytes_)

    def extra_repr(self) -> str:
        settings = {name: getattr(self, name) for name in self._shown_}
        for name in ("scale", "ratio"):
            settings[name] = tuple(round(bound, 4) for bound in settings[name])
        return listed(settings.items())


class RandomHorizontalFlip(Sometimes):
    """With probability `p`, swap left and right."""

    def transform(self, inpt: Picture, params: Params) -> Picture:
        return F.hflip(inpt) if params["happens"] else inpt


class RandomVerticalFlip(Sometimes):
    """With probability `p`, swap top and bottom."""

    def transform(self, inpt: Picture, params: Params) -> Picture:
        return F.vflip(inpt) if params["happens"] else inpt
