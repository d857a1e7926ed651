"""The base of every optimiser: parameter groups, state, and saving both."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .._core.errors import warn
from .._core.mirroring import type_name
from .._core.naming import refusing
from .._ops.gradients.state import clear_grad
from .._tensor import Tensor

__all__ = ["Optimizer", "ParamsT", "required"]

# Groups and states are open dicts: subclasses and schedulers keep what they like in them.
Group = dict[str, Any]
State = dict[str, Any]
ParamsT = Iterable[Tensor] | Iterable[Group] | Iterable[tuple[str, Tensor]]


class _Required:
    """The default of an option that every parameter group must set."""

    def __repr__(self) -> str:
        return "<required parameter>"


required = _Required()


class Optimizer:
    """Holds parameters in groups, each with its own options. A subclass writes `step`.

    Args:
        params: the tensors to update in place, or dicts with "params" and options for that group.
        defaults: the options of every group that does not set them.

    It fails if `params` is empty, is one tensor, or holds a tensor that is no leaf.

    >>> class SignDescent(torch.optim.Optimizer):
    ...     def __init__(self, params, lr):
    ...         super().__init__(params, {"lr": lr})
    ...
    ...     @torch.no_grad()
    ...     def step(self):
    ...         for group in self.param_groups:
    ...             for p in group["params"]:
    ...                 p -= group["lr"] * p.grad.sign()
    >>> w = torch.tensor([3.0, -3.0], requires_grad=True)
    >>> (w * w).sum().backward()
    >>> SignDescent([w], lr=0.5).step()
    >>> w
    tensor([ 2.5000, -2.5000], requires_grad=True)
    """

    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        if not isinstance(params, Iterable):
            error = TypeError(f"{type(params).__name__!r} object is not iterable")
            error.add_note("An optimizer takes parameters, such as `model.parameters()`.")
            raise error
        if isinstance(params, Tensor):
            raise TypeError(
                "params argument given to the optimizer should be an iterable of Tensors or "
                f"dicts, but got {type_name(params)}"
            )
        self.defaults = defaults
        self.state: defaultdict[Tensor, State] = defaultdict(dict)
        self.param_groups: list[Group] = []
        given: list[Any] = list(params)
        if not given:
            raise ValueError("optimizer got an empty parameter list")
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: Group) -> None:
        """Start optimising `param_group["params"]`. Options that it lacks take the defaults."""
        if not isinstance(param_group, dict):
            raise TypeError(f"param_group must be a dict, but got {type(param_group)}")
        if "params" not in param_group:
            raise KeyError(f"a parameter group needs 'params', but has only {list(param_group)}")
        params, names = _read_params(param_group["params"])
        for option, default in self.defaults.items():
            if default is required and option not in param_group:
                raise ValueError(
                    "parameter group didn't specify a value of required optimization parameter "
                    f"{option}"
                )
        if self.param_groups and ("param_names" in self.param_groups[0]) != bool(
            names or "param_names" in param_group
        ):
            raise ValueError("all optimizer param groups should be with/without names")
        if not set(params).isdisjoint(_all_params(self.param_groups)):
            raise ValueError("some parameters appear in more than one parameter group")
        if len(set(params)) < len(params):
            message = "optimizer contains a parameter group with duplicate parameters"
            warn(message)

        param_group["params"] = params
        if names:
            param_group["param_names"] = names
        for option, default in self.defaults.items():
            param_group.setdefault(option, default)
        self.param_groups.append(param_group)

    def step(self, closure: Callable[[], object] | None = None) -> object:
        """Update the parameters once. `closure`, if given, computes the loss and gradients anew.

        Parameters change in place, and one whose `.grad` is None is skipped. So call it after
        `backward`: a `backward` through values from before the step fails.

        >>> w = torch.ones(1, requires_grad=True)
        >>> w.sum().backward()
        >>> torch.optim.SGD([w], lr=0.25).step()
        >>> w
        tensor([0.7500], requires_grad=True)
        """
        raise NotImplementedError(f"{type(self).__name__} must define step()")

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget the gradients, which `backward` would otherwise add to.

        Args:
            set_to_none: False fills them with zeros in place, and does not set them to None.

        >>> w = torch.ones(2, requires_grad=True)
        >>> w.sum().backward()
        >>> torch.optim.SGD([w], lr=0.1).zero_grad()
        >>> w.grad is None
        True
        """
        for group in self.param_groups:
            for param in group["params"]:
                clear_grad(param, set_to_none)

    def state_dict(self) -> dict[str, Any]:
        """The state and the groups, with each parameter replaced by its number. Not a copy."""
        numbers = {param: number for number, param in enumerate(_all_params(self.param_groups))}
        return {
            "state": {numbers.get(key, key): state for key, state in self.state.items()},
            "param_groups": [
                {option: value for option, value in group.items() if option != "params"}
                | {"params": [numbers[param] for param in group["params"]]}
                for group in self.param_groups
            ],
        }

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Take the state and the options from a `state_dict`. Parameters are matched in order."""
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"state_dict must be a dict, not {type(state_dict).__name__}")
        for key in ("param_groups", "state"):
            if key not in state_dict:
                raise KeyError(f"this is not an optimizer's state dict: it has no {key!r}")
        groups = copy.deepcopy(state_dict["param_groups"])
        if len(groups) != len(self.param_groups):
            raise ValueError("loaded state dict has a different number of parameter groups")
        by_number: dict[object, Tensor] = {}
        for loaded, current in zip(groups, self.param_groups, strict=True):
            if len(loaded["params"]) != len(current["params"]):
                raise ValueError(
                    "loaded state dict contains a parameter group that doesn't match the size "
                    "of optimizer's group"
                )
            by_number.update(zip(loaded["params"], current["params"], strict=True))
            loaded["params"] = current["params"]
            if "param_names" in current:
                loaded.setdefault("param_names", current["param_names"])

        state: defaultdict[object, object] = defaultdict(dict)
        for key, value in state_dict["state"].items():
            if key in by_number:
                state[by_number[key]] = _matching(by_number[key], value)
            else:
                state[key] = value
        self.__setstate__({"state": state, "param_groups": groups})

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickling and `load_state_dict` end here, so a subclass can update old states."""
        vars(self).update(state)

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for number, group in enumerate(self.param_groups):
            lines += [""] * (number > 0) + [f"Parameter Group {number}"]
            lines += [f"    {key}: {group[key]}" for key in sorted(group) if key != "params"]
        return "\n".join([*lines, ")"])


def _all_params(groups: list[Group]) -> list[Tensor]:
    return [param for group in groups for param in group["params"]]


def _read_params(given: Tensor | Iterable[object]) -> tuple[list[Tensor], list[str]]:
    """A group's tensors, and their names if they come as (name, tensor) pairs."""
    if isinstance(given, set):
        raise TypeError(
            "optimizer parameters need to be organized in ordered collections, but the ordering "
            "of tensors in sets will change between runs. Please use a list instead."
        )
    params, names = [], []
    for param in [given] if isinstance(given, Tensor) else given:
        if isinstance(param, tuple) and len(param) == 2 and isinstance(param[0], str):
            names.append(param[0])
            param = param[1]
        if not isinstance(param, Tensor):
            raise TypeError(
                f"optimizer can only optimize Tensors, but one of the params is {type_name(param)}"
            )
        if not (param.is_leaf or param.retains_grad):
            raise ValueError("can't optimize a non-leaf Tensor")
        params.append(param)
    if names and len(names) != len(params):
        raise ValueError("all optimizer params should be with/without names")
    return params, names


def _matching(param: Tensor, value: object) -> object:
    """A loaded state with its tensors in `param`'s dtype and on its device. Counts stay exact."""
    if isinstance(value, Tensor):
        return value.to(param.device, param.dtype if param.is_floating_point() else value.dtype)
    if isinstance(value, dict):
        return {key: v if key == "step" else _matching(param, v) for key, v in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(_matching(param, item) for item in value)
    return value


__getattr__ = refusing(__name__)
