"""Optimisers. They drop integer variables, and pass over a variable that has no gradient."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, replace
from typing import Self

from .._elementwise import reciprocal
from .._errors import wrong_type
from .._formatting import as_struct
from .._graph import GradStore
from .._operands import Wrapper, read_number
from .._tensor import Tensor
from .._var import Var
from ._arguments import expect, read_tensor

__all__ = ["SGD", "AdamW", "Optimizer", "ParamsAdamW"]


def _float_variables(op: str, vars: Iterable[Var]) -> list[Var]:
    if isinstance(vars, Wrapper) or not isinstance(vars, Iterable):
        raise wrong_type(op, "a list of Vars, such as varmap.all_vars()", vars)
    return [variable for variable in vars if expect(op, variable, Var).dtype().is_float()]


class Optimizer(ABC):
    """What the optimisers share. There is no `zero_grad`: each `backward` makes a new store."""

    @abstractmethod
    def step(self, grads: GradStore) -> None:
        """Update each variable that has a gradient in `grads`."""

    def backward_step(self, loss: Tensor) -> None:
        """`step(loss.backward())`."""
        self.step(read_tensor("backward_step", loss).backward())


class SGD(Optimizer):
    """Plain gradient descent, with no momentum.

    >>> w = Var.new(3.)
    >>> SGD.new([w], 0.25).backward_step(w.sqr())
    >>> w
    Var(Tensor[1.5; f32])
    """

    def __init__(self, vars: Iterable[Var], learning_rate: float) -> None:
        self._vars = _float_variables("SGD.new", vars)
        self.set_learning_rate(learning_rate)

    @classmethod
    def new(cls, vars: Iterable[Var], learning_rate: float) -> Self:
        """An optimiser of the float variables among `vars`."""
        return cls(vars, learning_rate)

    from_slice = new

    @classmethod
    def empty(cls, learning_rate: float) -> Self:
        """An optimiser with no variables yet."""
        return cls([], learning_rate)

    def push(self, var: Var) -> None:
        """Add a variable."""
        self._vars.append(expect("push", var, Var))

    def into_inner(self) -> list[Var]:
        """The variables."""
        return list(self._vars)

    def learning_rate(self) -> float:
        """What a gradient is multiplied by."""
        return self._rate

    def set_learning_rate(self, lr: float) -> None:
        """Change the learning rate."""
        self._rate = float(read_number("SGD", lr))

    def step(self, grads: GradStore) -> None:
        """Subtract each gradient, times the learning rate."""
        expect("step", grads, GradStore)
        for variable in self._vars:
            if (grad := grads.get_id(variable.id())) is not None:
                variable.set(variable.detach() - grad * self._rate)


@dataclass(kw_only=True)
class ParamsAdamW:
    """The settings of `AdamW`, as keywords."""

    lr: float = 0.001
    beta1: float = 0.9
    beta2: float = 0.999
    eps: float = 1e-8
    weight_decay: float = 0.01

    __repr__ = as_struct

    @classmethod
    def default(cls) -> Self:
        """The settings that are used where none are given."""
        return cls()


class AdamW(Optimizer):
    """Adam, with a weight decay that is kept apart from the gradient."""

    def __init__(self, vars: Iterable[Var], params: ParamsAdamW) -> None:
        self._vars = _float_variables("AdamW.new", vars)
        self._moments = [(variable.zeros_like(), variable.zeros_like()) for variable in self._vars]
        self._steps = 0
        self.set_params(params)

    @classmethod
    def new(cls, vars: Iterable[Var], params: ParamsAdamW) -> Self:
        """An optimiser of the float variables among `vars`."""
        return cls(vars, params)

    from_slice = new

    @classmethod
    def new_lr(cls, vars: Iterable[Var], learning_rate: float) -> Self:
        """`new`, with the default for all but the learning rate."""
        return cls(vars, ParamsAdamW(lr=learning_rate))

    def params(self) -> ParamsAdamW:
        """A copy of the settings."""
        return replace(self._params)

    def set_params(self, params: ParamsAdamW) -> None:
        """Change the settings. The running means stay."""
        given = asdict(expect("AdamW", params, ParamsAdamW))
        self._params = ParamsAdamW(**{k: float(read_number(k, v)) for k, v in given.items()})

    def learning_rate(self) -> float:
        """About how far a step moves each element."""
        return self._params.lr

    def set_learning_rate(self, lr: float) -> None:
        """Change the learning rate."""
        self.set_params(replace(self._params, lr=lr))

    def step(self, grads: GradStore) -> None:
        """Update the running means of the gradients and their squares, and then the variables."""
        expect("step", grads, GradStore)
        lr, beta1, beta2, eps, weight_decay = astuple(self._params)
        self._steps += 1  # one count for all variables, even those without a gradient
        for place, variable in enumerate(self._vars):
            if (grad := grads.get_id(variable.id())) is None:
                continue
            mean, mean_square = self._moments[place]
            mean = mean * beta1 + grad * (1 - beta1)
            mean_square = mean_square * beta2 + grad.sqr() * (1 - beta2)
            self._moments[place] = mean.detach(), mean_square.detach()
            # Both means start at 0, and are scaled up to make up for that.
            spread = (mean_square * reciprocal(1 - beta2**self._steps)).sqrt() + eps
            direction = mean * reciprocal(1 - beta1**self._steps) / spread
            variable.set(variable.detach() * (1 - lr * weight_decay) - direction * lr)
