"""Transforms that rotate, shift, scale and shear at random."""

from __future__ import annotations

from collections.abc import Sequence

from .. import functional as F
from .._functions.affine import Point
from .._functions.images import Fill, Interpolation, InterpolationMode, Picture
from .base import ImageTransform, Params, Range, as_range, first_of_one_size, listed, uniform


class RandomRotation(ImageTransform):
    """Turn by a random angle between `-degrees` and `degrees`, or between a pair of them."""

    def __init__(
        self,
        degrees: Range,
        interpolation: Interpolation = "nearest",
        expand: bool = False,
        center: Point | None = None,
        fill: Fill = 0,
    ) -> None:
        super().__init__()
        self.degrees = as_range(degrees, "degrees")
        self.interpolation = self._kept_(interpolation)
        self.expand = expand
        self.fill = fill
        self.center = center

    @staticmethod
    def get_params(degrees: Sequence[float]) -> float:
        """A random angle, to turn several images alike."""
        return uniform(*degrees)

    def make_params(self, flat_inputs: list[Picture]) -> Params:
        return {"angle": self.get_params(self.degrees)}

    def transform(self, inpt: Picture, params: Params) -> Picture:
        angle = params["angle"]
        return F.rotate(inpt, angle, self.interpolation, self.expand, self.center, self.fill)

    def extra_repr(self) -> str:
        names = ("degrees", "interpolation", "expand", "center", "fill")
        return listed((name, value) for name in names if (value := getattr(self, name)) is not None)


class RandomAffine(ImageTransform):
    """Turn, shift, scale and shear at random.

    `translate` is the greatest shift (x, y), as fractions of the image. `scale` is a pair of
    bounds. `shear` is a range of degrees along x, or four numbers: the ranges along x and y.
    """

    def __init__(
        self,
        degrees: Range,
        translate: Point | None = None,
        scale: Sequence[float] | None = None,
        shear: Range | None = None,
        interpolation: Interpolation = "nearest",
        fill: Fill = 0,
        center: Point | None = None,
    ) -> None:
        super().__init__()
        for name, pair in (("translate", translate), ("scale", scale)):
            if pair is not None and not (isinstance(pair, Sequence) and len(pair) == 2):
                raise TypeError(f"{name} should be a sequence of length 2.")
        if translate is not None and not all(0 <= share <= 1 for share in translate):
            raise ValueError("translation values should be between 0 and 1")
        if scale is not None and min(scale) <= 0:
            raise ValueError("scale values should be positive")
        self.degrees = as_range(degrees, "degrees")
        self.translate = translate
        self.scale = scale
        self.shear = None if shear is None else as_range(shear, "shear", (2, 4))
        self.interpolation = self._kept_(interpolation)
        self.fill = fill
        self.center = center

    @staticmethod
    def get_params(
        degrees: Sequence[float],
        translate: Point | None,
        scale_ranges: Sequence[float] | None,
        shears: Sequence[float] | None,
        img_size: Sequence[int],
    ) -> tuple[float, tuple[int, int], float, tuple[float, float]]:
        """A random `(angle, translate, scale, shear)`. `img_size` is (width, height)."""
        angle, shift = uniform(*degrees), (0, 0)
        if translate is not None:
            x, y = translate[0] * img_size[0], translate[1] * img_size[1]
            shift = round(uniform(-x, x)), round(uniform(-y, y))
        scale = uniform(*scale_ranges) if scale_ranges else 1.0
        shear_x = uniform(*shears[:2]) if shears else 0.0
        shear_y = uniform(*shears[2:]) if shears and len(shears) == 4 else 0.0
        return angle, shift, scale, (shear_x, shear_y)

    def make_params(self, flat_inputs: list[Picture]) -> Params:
        size = F.get_image_size(first_of_one_size(flat_inputs))
        drawn = self.get_params(self.degrees, self.translate, self.scale, self.shear, size)
        return dict(zip(("angle", "translate", "scale", "shear"), drawn, strict=True))

    def transform(self, inpt: Picture, params: Params) -> Picture:
        return F.affine(
            inpt, **params, interpolation=self.interpolation, fill=self.fill, center=self.center
        )

    def extra_repr(self) -> str:
        names = ("degrees", "translate", "scale", "shear", "interpolation", "fill", "center")
        defaults = (None, 0, InterpolationMode.NEAREST)
        return listed((n, value) for n in names if (value := getattr(self, n)) not in defaults)
