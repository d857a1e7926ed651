"""What a layer is, and the layers that only call others."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

from ..._core.tracebacks import entry_point
from .._errors import CompileError, missing, wrong_type
from .._tensor import Tensor
from ._arguments import read_tensor

Forward = Callable[[Tensor], Tensor]


class _HasForward(Protocol):
    def forward(self, xs: Tensor, /) -> Tensor: ...


class ModuleT:
    """A layer that is told whether it is training. Subclass it, and write `forward_t`."""

    def forward_t(self, xs: Tensor, train: bool) -> Tensor:
        """The layer's output."""
        raise CompileError(f"{type(self).__name__} is a ModuleT, so it must define `forward_t`")

    __call__ = missing("`layer(x)`", "layer.forward(x), or x.apply(layer)")


class Module(ModuleT):
    """A layer. Subclass it, and write `forward`. It does not know its variables: a VarMap does."""

    def forward(self, xs: Tensor) -> Tensor:
        """The layer's output."""
        raise CompileError(f"{type(self).__name__} is a Module, so it must define `forward`")

    def forward_t(self, xs: Tensor, train: bool) -> Tensor:
        """`forward`, whether training or not."""
        return self.forward(xs)


def _check_function(op: str, f: object) -> None:
    if not callable(f) or isinstance(f, ModuleT):
        raise wrong_type(op, "a function", f)


@dataclass(frozen=True)
class Func(Module):
    """A function of one tensor, as a layer."""

    _f: Forward

    def forward(self, xs: Tensor) -> Tensor:
        """Call the function."""
        return self._f(xs)


@dataclass(frozen=True)
class FuncT(ModuleT):
    """A function of a tensor and `train`, as a layer."""

    _f: Callable[[Tensor, bool], Tensor]

    def forward_t(self, xs: Tensor, train: bool) -> Tensor:
        """Call the function."""
        return self._f(xs, train)


@entry_point
def func(f: Forward) -> Func:
    """A `Module` whose `forward` is `f`."""
    _check_function("func", f)
    return Func(f)


@entry_point
def func_t(f: Callable[[Tensor, bool], Tensor]) -> FuncT:
    """A `ModuleT` whose `forward_t` is `f`."""
    _check_function("func_t", f)
    return FuncT(f)


class Sequential(Module):
    """Layers that run one after the other. `seq()` makes an empty one."""

    def __init__(self) -> None:
        self._layers: list[_HasForward] = []

    def add(self, layer: _HasForward | Forward) -> Self:
        """Append a `Module` or a function, and return the whole."""
        if isinstance(layer, ModuleT) and not isinstance(layer, Module):
            raise CompileError(
                f"add: {type(layer).__name__} is a ModuleT, which needs `train`, and a Sequential "
                "holds only Modules: call it from a `forward_t` of your own"
            )
        self._layers.append(layer if hasattr(layer, "forward") else func(layer))
        return self

    def add_fn(self, f: Forward) -> Self:
        """Append a function of one tensor, and return the whole."""
        return self.add(func(f))

    def len(self) -> int:
        """The number of layers."""
        return len(self._layers)

    def is_empty(self) -> bool:
        """Whether there are no layers."""
        return not self._layers

    def forward(self, xs: Tensor) -> Tensor:
        """The last layer's output."""
        xs = read_tensor("forward", xs)
        for layer in self._layers:
            xs = layer.forward(xs)
        return xs

    def forward_all(self, xs: Tensor) -> list[Tensor]:
        """Every layer's output."""
        outputs = [read_tensor("forward_all", xs)]
        for layer in self._layers:
            outputs.append(layer.forward(outputs[-1]))
        return outputs[1:]


def seq() -> Sequential:
    """An empty `Sequential`.

    >>> model = seq().add(torch.candle.nn.Activation.Relu).add_fn(lambda xs: xs * 2.)
    >>> model.forward(Tensor.new([-1., 3.]))
    Tensor[0, 6; f32]
    """
    return Sequential()
