"""Schedulers: they change an optimiser's learning rates as training goes on."""

from .._core.naming import export as _export
from .._core.naming import refusing as _refusing
from ._cycles import CyclicLR, OneCycleLR
from ._plateau import ReduceLROnPlateau
from ._scheduler import LRScheduler, SequentialLR
from ._schedules import (
    ConstantLR,
    CosineAnnealingLR,
    CosineAnnealingWarmRestarts,
    ExponentialLR,
    LambdaLR,
    LinearLR,
    MultiplicativeLR,
    MultiStepLR,
    PolynomialLR,
    StepLR,
)

__all__ = [
    "ConstantLR", "CosineAnnealingLR", "CosineAnnealingWarmRestarts", "ExponentialLR",
    "LRScheduler", "LambdaLR", "LinearLR", "MultiStepLR", "ReduceLROnPlateau", "SequentialLR",
    "StepLR", "CyclicLR", "OneCycleLR", "MultiplicativeLR", "PolynomialLR",
]  # fmt: skip

_LRScheduler = LRScheduler  # the name that older courses subclass


_export(globals())
__getattr__ = _refusing(__name__)
