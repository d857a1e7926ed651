"""The activation functions, as layers."""

from __future__ import annotations

from typing import ClassVar

from .._formatting import debug
from .._operands import read_number
from .._tensor import Tensor
from . import ops
from ._arguments import read_tensor
from ._module import Forward, Module

_FUNCTIONS: dict[str, Forward] = {
    "Gelu": Tensor.gelu_erf,
    "NewGelu": Tensor.gelu,
    "GeluPytorchTanh": Tensor.gelu,
    "Relu": Tensor.relu,
    "Relu2": lambda xs: xs.relu().sqr(),
    "Relu6": lambda xs: xs.clamp(0.0, 6.0),
    "Silu": Tensor.silu,
    "Sigmoid": ops.sigmoid,
    "HardSigmoid": ops.hard_sigmoid,
    "Swiglu": ops.swiglu,
    "Swish": lambda xs: xs * ops.sigmoid(xs),
    "HardSwish": lambda xs: xs * ops.hard_sigmoid(xs),
    "Mish": ops.mish,
}
_WITH_A_NUMBER = {"Elu": Tensor.elu, "LeakyRelu": ops.leaky_relu}


class Activation(Module):
    """`Activation.Relu` and its like. `Gelu` is the exact one, though `Tensor.gelu` is not.

    >>> Activation.LeakyRelu(0.5).forward(Tensor.new([-1., 3.]))
    Tensor[-0.5, 3; f32]
    """

    Gelu: ClassVar[Activation]
    NewGelu: ClassVar[Activation]
    GeluPytorchTanh: ClassVar[Activation]
    Relu: ClassVar[Activation]
    Relu2: ClassVar[Activation]
    Relu6: ClassVar[Activation]
    Silu: ClassVar[Activation]
    Sigmoid: ClassVar[Activation]
    HardSigmoid: ClassVar[Activation]
    Swiglu: ClassVar[Activation]
    Swish: ClassVar[Activation]
    HardSwish: ClassVar[Activation]
    Mish: ClassVar[Activation]

    def __init__(self, name: str, number: float | None = None, /) -> None:
        self._name, self._number = name, number

    def __repr__(self) -> str:
        return self._name if self._number is None else f"{self._name}({debug(self._number)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Activation) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    @staticmethod
    def Elu(alpha: float) -> Activation:  # noqa: N802 (Candle's name)
        """`Tensor.elu`."""
        return Activation("Elu", float(read_number("Elu", alpha)))

    @staticmethod
    def LeakyRelu(negative_slope: float) -> Activation:  # noqa: N802 (Candle's name)
        """`ops.leaky_relu`."""
        return Activation("LeakyRelu", float(read_number("LeakyRelu", negative_slope)))

    def forward(self, xs: Tensor) -> Tensor:
        """Apply the function."""
        xs = read_tensor("forward", xs)
        if self._number is None:
            return _FUNCTIONS[self._name](xs)
        return _WITH_A_NUMBER[self._name](xs, self._number)


for _name in _FUNCTIONS:
    setattr(Activation, _name, Activation(_name))
