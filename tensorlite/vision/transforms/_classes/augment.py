"""TrivialAugment: one of fourteen changes, at a random strength."""

from __future__ import annotations

import math

import tensorlite as torch

from .... import Tensor
from .. import functional as F
from .._functions.images import Fill, Interpolation, Picture, white
from .base import ImageTransform, Params, below

# The changes, in the order that a seed picks them from. First those that can go either way, with
# their greatest magnitude.
_TWO_WAY = {
    "ShearX": 0.99, "ShearY": 0.99, "TranslateX": 32, "TranslateY": 32, "Rotate": 135,
    "Brightness": 0.99, "Color": 0.99, "Contrast": 0.99, "Sharpness": 0.99,
}  # fmt: skip
_CHANGES = ("Identity", *_TWO_WAY, "Posterize", "Solarize", "AutoContrast", "Equalize")
_ENHANCERS = {
    "Brightness": F.adjust_brightness,
    "Color": F.adjust_saturation,
    "Contrast": F.adjust_contrast,
    "Sharpness": F.adjust_sharpness,
}


class TrivialAugmentWide(ImageTransform):
    """Apply one random change, such as a shear, a turn or more contrast, at a random strength."""

    def __init__(
        self,
        num_magnitude_bins: int = 31,
        interpolation: Interpolation = "nearest",
        fill: Fill = None,
    ) -> None:
        super().__init__()
        self.interpolation = self._kept_(interpolation)
        self.fill = fill
        self.num_magnitude_bins = num_magnitude_bins

    def make_params(self, flat_inputs: list[Picture]) -> Params:
        change, bins = _CHANGES[below(len(_CHANGES))], self.num_magnitude_bins
        magnitude = 0.0
        if change in _TWO_WAY:
            magnitude = float(torch.linspace(0, _TWO_WAY[change], bins)[below(bins)])
            magnitude *= -1 if self._goes_backward_() else 1
        elif change == "Posterize":
            magnitude = 8 - round(below(bins) / ((bins - 1) / 6))
        elif change == "Solarize":
            magnitude = self._threshold_(below(bins))
        return {"change": change, "magnitude": magnitude}

    def _goes_backward_(self) -> bool:
        return below(2) == 1

    def _threshold_(self, strength: int) -> float:
        """Where `solarize` starts, as a share of white."""
        return float(torch.linspace(255, 0, self.num_magnitude_bins)[strength]) / 255

    def transform(self, inpt: Picture, params: Params) -> Picture:
        change, magnitude = params["change"], params["magnitude"]
        match change:
            case "ShearX" | "ShearY":
                angle = math.degrees(math.atan(magnitude))
                shear = (angle, 0) if change == "ShearX" else (0, angle)
                return F.affine(inpt, 0, (0, 0), 1, shear, self.interpolation, self.fill, (0, 0))
            case "TranslateX" | "TranslateY":
                shift = (int(magnitude), 0) if change == "TranslateX" else (0, int(magnitude))
                return F.affine(inpt, 0, shift, 1, 0, self.interpolation, self.fill)
            case "Rotate":
                return F.rotate(inpt, magnitude, self.interpolation, fill=self.fill)
            case "Posterize":
                return F.posterize(inpt, magnitude)
            case "Solarize":
                level = white(inpt.dtype) if isinstance(inpt, Tensor) else 255
                return F.solarize(inpt, magnitude * level)
            case "AutoContrast":
                return F.autocontrast(inpt)
            case "Equalize":
                return F.equalize(inpt)
            case "Identity":
                return inpt
        return _ENHANCERS[change](inpt, 1 + magnitude)

    def extra_repr(self) -> str:
        names = ("num_magnitude_bins", "interpolation", "fill")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names)
