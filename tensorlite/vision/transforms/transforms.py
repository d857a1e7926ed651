"""The transforms as objects, under the module name that torchvision gives them."""

from ..._core.naming import export as _export
from ..._core.naming import refusing as _refusing
from ._classes.affine import RandomAffine, RandomRotation
from ._classes.augment import TrivialAugmentWide
from ._classes.color import ColorJitter, GaussianBlur, Grayscale, RandomGrayscale
from ._classes.conversion import ConvertImageDtype, Normalize, PILToTensor, ToPILImage, ToTensor
from ._classes.crops import (
    CenterCrop,
    Pad,
    RandomCrop,
    RandomHorizontalFlip,
    RandomResizedCrop,
    RandomVerticalFlip,
    Resize,
)
from ._classes.pipelines import Compose, Lambda, RandomApply
from .functional import InterpolationMode

__all__ = [
    "CenterCrop", "ColorJitter", "Compose", "ConvertImageDtype", "GaussianBlur", "Grayscale",
    "InterpolationMode", "Lambda", "Normalize", "PILToTensor", "Pad", "RandomAffine", "RandomApply",
    "RandomCrop", "RandomGrayscale", "RandomHorizontalFlip", "RandomResizedCrop", "RandomRotation",
    "RandomVerticalFlip", "Resize", "ToPILImage", "ToTensor", "TrivialAugmentWide",
]  # fmt: skip

_export(globals())
__getattr__ = _refusing(__name__)
