"""What every live figure has: a tensor to start from, controls, a line of code and a picture."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ..._constructors import Generator, arange, ones, randint, randn, zeros
from ..._core.layout import row_major
from ..._core.shape import Shape
from .._picture import Picture
from .._subject import Subject

if TYPE_CHECKING:
    from ..._tensor import Tensor

_MOST_ELEMENTS = 10**7  # that a slip of the finger may allocate
_OUR_VARIABLES = ("y", "a", "b", "index", "mask", "scores", "cube")
SEEDED = "generator=torch.Generator().manual_seed({seed})"

# How each new tensor is written, and how it is made. None touches the global generator.
CONSTRUCTORS: dict[str, tuple[str, Callable[[Shape, Generator], Tensor]]] = {
    "arange": ("torch.arange({numel}).view({shape})", lambda s, _: arange(math.prod(s)).view(s)),
    "zeros": ("torch.zeros({shape})", lambda s, _: zeros(s)),
    "ones": ("torch.ones({shape})", lambda s, _: ones(s)),
    "randn": (f"torch.randn({{shape}}, {SEEDED})", lambda s, g: randn(s, generator=g)),
    "randint": (
        f"torch.randint(10, {{shape}}, {SEEDED})",
        lambda s, g: randint(10, s, generator=g),
    ),
}


class Variable(NamedTuple):
    """A tensor, its name in the code, and the lines that make it."""

    name: str
    tensor: Tensor
    lines: Sequence[str] = ()

    @classmethod
    def given(cls, tensor: object, name: str) -> Variable:
        """The user's tensor. The code is in PyTorch's spelling, and most of it refuses names."""
        subject = Subject("playground", tensor, name)
        if subject.candle is not None:
            name += ".to_torch()"
        elif subject.dim_names:
            name += ".rename(None)"
        if name.isidentifier() and name not in _OUR_VARIABLES:
            return cls(name, subject.core)
        ours = "x" if re.match(r"t\b", name) else "t"
        return cls(ours, subject.core, [f"{ours} = {name}"])

    @classmethod
    def made(cls, name: str, constructor: str, shape: Shape, seed: int = 0) -> Variable:
        check_affordable(row_major(shape).numel)
        pattern, make = CONSTRUCTORS[constructor]
        code = pattern.format(numel=math.prod(shape), shape=shape, seed=seed)
        return cls(name, make(shape, Generator().manual_seed(seed)), [f"{name} = {code}"])


class Control(NamedTuple):
    """A "button", "select", "text" or "slider". Its events come back under its name."""

    kind: str
    name: str
    label: str
    value: str = ""
    options: Sequence[str] = ()
    limits: tuple[int, int] = (0, 0)
    is_enabled: bool = True


def button(name: str, *, is_enabled: bool = True) -> Control:
    return Control("button", name, name, is_enabled=is_enabled)


def select(name: str, value: str, options: Sequence[str], label: str = "") -> Control:
    return Control("select", name, label or name, value, options)


def text(name: str, value: str) -> Control:
    return Control("text", name, name, value)


def slider(name: str, value: int, low: int, high: int, label: str = "") -> Control:
    return Control("slider", name, label or name, str(value), limits=(low, high))


class Figure(ABC):
    """One thing to play with. What cannot be done raises the op's own error."""

    hint: ClassVar[str]

    def __init__(self, start: Variable) -> None:
        self.start = start

    @abstractmethod
    def controls(self) -> list[list[Control]]:
        """Row by row."""

    @abstractmethod
    def handle(self, name: str, value: str) -> None:
        """The user has changed, or pressed, the control of this name."""

    @abstractmethod
    def code(self) -> list[str]:
        """The lines that compute what the picture shows, as `y`."""

    @abstractmethod
    def picture(self) -> Picture: ...

    def click(self, grid: str, index: Shape) -> None:  # noqa: B027  # most figures ignore it
        """The user has clicked a cell of the picture."""


def check_affordable(numel: int) -> None:
    if numel > _MOST_ELEMENTS:
        raise ValueError(f"the playground makes at most {_MOST_ELEMENTS:,} elements, not {numel:,}")


def read_ints(text: str) -> Shape:
    return tuple(map(read_int, text.strip("()[] ").replace(",", " ").split()))


def read_int(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"expected a whole number, but got {text!r}") from None


def listed(numbers: Sequence[object]) -> str:
    return ", ".join(map(str, numbers))
