"""How a new variable gets its first values."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from .._device import Device
from .._dtype import DType
from .._elementwise import reciprocal
from .._formatting import as_struct, debug
from .._operands import read_number
from .._shape import ShapeLike, read_shape
from .._tensor import Tensor
from .._var import Var
from ._arguments import expect

__all__ = [
    "DEFAULT_KAIMING_NORMAL", "DEFAULT_KAIMING_UNIFORM", "ONE", "ZERO", "FanInOut", "Init",
    "NonLinearity", "NormalOrUniform",
]  # fmt: skip


class _Variant(Enum):
    def __repr__(self) -> str:
        return self.name


class NormalOrUniform(_Variant):
    """The distribution that `Init.Kaiming` draws from."""

    Normal = auto()
    Uniform = auto()


class FanInOut(_Variant):
    """Whether `Init.Kaiming` counts a unit's inputs or its outputs."""

    FanIn = auto()
    FanOut = auto()

    def for_shape(self, shape: ShapeLike) -> int:
        """That count, for a weight of shape (out, in, *kernel)."""
        sizes, dim = read_shape("for_shape", shape), int(self is FanInOut.FanIn)
        return sizes[dim] * math.prod(sizes[2:]) if dim < len(sizes) else 1


class NonLinearity:
    """What follows a layer: `ReLU`, `Linear`, `Sigmoid`, `Tanh`, `SELU` or `ExplicitGain(g)`."""

    ReLU: ClassVar[NonLinearity]
    Linear: ClassVar[NonLinearity]
    Sigmoid: ClassVar[NonLinearity]
    Tanh: ClassVar[NonLinearity]
    SELU: ClassVar[NonLinearity]

    def __init__(self, name: str, gain: float, /) -> None:
        self._name, self._gain = name, gain

    def __repr__(self) -> str:
        return self._name

    @staticmethod
    def ExplicitGain(gain: float) -> NonLinearity:  # noqa: N802 (Candle's name)
        """Any other."""
        gain = float(read_number("ExplicitGain", gain))
        return NonLinearity(f"ExplicitGain({debug(gain)})", gain)

    def gain(self) -> float:
        """How much larger the weights must be, to make up for what it takes away."""
        return self._gain


_GAINS = {"ReLU": math.sqrt(2), "Linear": 1.0, "Sigmoid": 1.0, "Tanh": 5 / 3, "SELU": 0.75}
for _name, _gain in _GAINS.items():
    setattr(NonLinearity, _name, NonLinearity(_name, _gain))


class Init(ABC):
    """`Init.Const(value)`, `Init.Randn(mean, stdev)`, `Init.Uniform(lo, up)` or `Init.Kaiming`.

    >>> Init.Const(0.5).var(2, DType.F32)
    Var(Tensor[0.5, 0.5; f32])
    """

    Const: ClassVar[type[Const]]
    Randn: ClassVar[type[Randn]]
    Uniform: ClassVar[type[Uniform]]
    Kaiming: ClassVar[type[Kaiming]]

    def __repr__(self) -> str:
        return as_struct(self)

    @abstractmethod
    def var(self, s: ShapeLike, dtype: DType, device: Device = Device.Cpu) -> Var:
        """A new variable of shape `s`."""


class Const(Init):
    """One value everywhere."""

    def __init__(self, value: float, /) -> None:
        self._value = float(read_number("Init.Const", value))

    def __repr__(self) -> str:
        return f"Const({debug(self._value)})"

    def var(self, s: ShapeLike, dtype: DType, device: Device = Device.Cpu) -> Var:
        """A new variable of shape `s`."""
        return Var.from_tensor(Tensor.ones(s, dtype, device) * self._value)


@dataclass(frozen=True, repr=False)
class Randn(Init):
    """Draws from a normal distribution."""

    mean: float
    stdev: float

    def var(self, s: ShapeLike, dtype: DType, device: Device = Device.Cpu) -> Var:
        """A new variable of shape `s`."""
        return Var.randn_f64(self.mean, self.stdev, s, dtype, device)


@dataclass(frozen=True, repr=False)
class Uniform(Init):
    """Draws evenly from `lo` up to `up`."""

    lo: float
    up: float

    def var(self, s: ShapeLike, dtype: DType, device: Device = Device.Cpu) -> Var:
        """A new variable of shape `s`."""
        return Var.rand_f64(self.lo, self.up, s, dtype, device)


@dataclass(frozen=True, repr=False)
class Kaiming(Init):
    """Draws around 0, with a standard deviation of `gain / sqrt(fan)`."""

    dist: NormalOrUniform
    fan: FanInOut
    non_linearity: NonLinearity

    def var(self, s: ShapeLike, dtype: DType, device: Device = Device.Cpu) -> Var:
        """A new variable of shape `s`."""
        op = "Init.Kaiming"
        fan = expect(op, self.fan, FanInOut).for_shape(s)
        stdev = expect(op, self.non_linearity, NonLinearity).gain() * reciprocal(math.sqrt(fan))
        if expect(op, self.dist, NormalOrUniform) is NormalOrUniform.Normal:
            return Var.randn_f64(0.0, stdev, s, dtype, device)
        bound = math.sqrt(3) * stdev
        return Var.rand_f64(-bound, bound, s, dtype, device)


Init.Const, Init.Randn, Init.Uniform, Init.Kaiming = Const, Randn, Uniform, Kaiming

ZERO, ONE = Const(0.0), Const(1.0)
DEFAULT_KAIMING_NORMAL = Kaiming(NormalOrUniform.Normal, FanInOut.FanIn, NonLinearity.ReLU)
DEFAULT_KAIMING_UNIFORM = Kaiming(NormalOrUniform.Uniform, FanInOut.FanIn, NonLinearity.ReLU)
