"""Modules that hold other modules, or parameters, as a list or a dictionary does."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from itertools import groupby
from operator import index as as_index
from typing import Any, Generic, Self, TypeVar, cast, overload

from ..._core.mirroring import type_name
from ..._tensor import Tensor
from .._layers.base import Layer
from ..module import Module
from ..parameter import Parameter
from .tree import indented

__all__ = ["ModuleDict", "ModuleList", "ParameterDict", "ParameterList", "Sequential"]

Item = TypeVar("Item")


def _position(index: int, length: int) -> int:
    position = as_index(index)
    if not -length <= position < length:
        raise IndexError(f"index {position} is out of range")
    return position % length


def _checked(module: Module) -> Module:
    if module is not None and not isinstance(module, Module):
        raise TypeError(f"{type_name(module)} is not a Module subclass")
    return module


class _ModuleSequence(Layer):
    """Children in order, named by position unless they were given names."""

    def __len__(self) -> int:
        return len(self._modules)

    def __iter__(self) -> Iterator[Module]:
        return cast("Iterator[Module]", iter(self._modules.values()))

    def _part_(self, children: list[tuple[str, Module]]) -> Self:
        raise NotImplementedError

    def _key_(self, index: int) -> str:
        return list(self._modules)[_position(index, len(self))]

    def _renumber_(self, modules: Iterable[Module]) -> None:
        self._modules = {str(position): module for position, module in enumerate(modules)}

    @overload
    def __getitem__(self, index: int) -> Module: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Module:
        if isinstance(index, slice):
            return self._part_(list(zip(self._modules, self, strict=True))[index])
        return cast("Module", self._modules[self._key_(index)])

    def __setitem__(self, index: int, module: Module) -> None:
        setattr(self, self._key_(index), module)

    def __delitem__(self, index: int | slice) -> None:
        modules = list(self)
        del modules[index if isinstance(index, slice) else _position(index, len(self))]
        self._renumber_(modules)

    def __iadd__(self, modules: Iterable[Module]) -> Self:
        return self.extend(modules)

    def append(self, module: Module) -> Self:
        """Add a module at the end."""
        position = len(self)
        while str(position) in self._modules:  # a slice keeps the numbers that it had
            position += 1
        self.add_module(str(position), module)
        return self

    def extend(self, modules: Iterable[Module]) -> Self:
        """Add several modules at the end."""
        if not isinstance(modules, Iterable):
            raise TypeError(
                f"{self._get_name()}.extend should be called with an iterable, but got "
                f"{type(modules).__name__}"
            )
        for module in [_checked(module) for module in modules]:
            self.append(module)
        return self

    def insert(self, index: int, module: Module) -> Self:
        """Add a module before position `index`."""
        modules = list(self)
        modules.insert(index, _checked(module))
        self._renumber_(modules)
        return self

    def pop(self, key: int | slice) -> Module:
        """Remove a module, and return it."""
        module = self[key]
        del self[key]
        return module


class Sequential(_ModuleSequence, torch_module="container"):
    """Feeds each module's output to the next. An `OrderedDict` gives them names.

    Args:
        args: the modules, one by one: write `*layers` for a list. It fails for a class, such as
            `nn.ReLU` without its brackets.

    Each must take the shape that the one before it gives. They are not copied: `model[0]` is the
    first.

    >>> torch.nn.Sequential(torch.nn.Linear(4, 2), torch.nn.ReLU())
    Sequential(
      (0): Linear(in_features=4, out_features=2, bias=True)
      (1): ReLU()
    )
    """

    def __init__(self, *args: Module | OrderedDict[str, Module]) -> None:
        super().__init__()
        if len(args) == 1 and isinstance(args[0], OrderedDict):
            for name, module in args[0].items():
                self.add_module(name, module)
        else:
            self.extend(cast("tuple[Module, ...]", args))

    def _part_(self, children: list[tuple[str, Module]]) -> Self:
        return type(self)(OrderedDict(children))

    def __add__(self, other: Sequential) -> Sequential:
        if not isinstance(other, Sequential):
            raise ValueError(
                "add operator supports only objects of Sequential class, but "
                f"{type(other)} is given."
            )
        return Sequential(*self, *other)

    def __mul__(self, times: int) -> Sequential:
        if as_index(times) <= 0:
            raise ValueError(f"Non-positive multiplication factor {times} for Sequential")
        return Sequential(*list(self) * times)

    __rmul__ = __mul__

    def forward(self, input: object) -> Any:
        """The last module's output."""
        for module in self:
            input = module(input)
        return input


class ModuleList(_ModuleSequence, torch_module="container"):
    """A list whose modules are registered. It has no `forward` of its own.

    Args:
        modules: any iterable of modules, which are not copied.

    Calling the list fails: loop over it, or use `Sequential`.

    >>> torch.nn.ModuleList(torch.nn.Tanh() for _ in range(3))
    ModuleList(
      (0-2): 3 x Tanh()
    )
    """

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self.extend(modules)

    def _part_(self, children: list[tuple[str, Module]]) -> Self:
        return type(self)([module for _, module in children])

    def __add__(self, other: Iterable[Module]) -> ModuleList:
        return ModuleList([*self, *other])

    def _child_lines_(self) -> list[str]:
        lines, start = [], 0
        for text, run in groupby(map(repr, self)):
            count = len(list(run))
            label = f"({start}):" if count == 1 else f"({start}-{start + count - 1}): {count} x"
            lines.append(f"{label} {indented(text)}")
            start += count
        return lines


class _Dictionary(Layer, Generic[Item]):
    """What `ModuleDict` and `ParameterDict` share."""

    def __init__(self, items: Mapping[str, Item] | Iterable[tuple[str, Item]] | None) -> None:
        super().__init__()
        if items is not None:
            self.update(items)

    def _table_(self) -> dict[str, Item]:
        raise NotImplementedError

    def __setitem__(self, key: str, value: Item) -> None:
        raise NotImplementedError

    def __getitem__(self, key: str) -> Item:
        if key not in self:
            raise KeyError(key)
        return self._table_()[key]

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def __len__(self) -> int:
        return len(self._table_())

    def __iter__(self) -> Iterator[str]:
        return iter(self._table_())

    def __contains__(self, key: str) -> bool:
        return key in self._table_()

    def keys(self) -> KeysView[str]:
        """The names."""
        return self._table_().keys()

    def values(self) -> ValuesView[Item]:
        """The members."""
        return self._table_().values()

    def items(self) -> ItemsView[str, Item]:
        """The names with their members."""
        return self._table_().items()

    def pop(self, key: str) -> Item:
        """Remove a member, and return it."""
        value = self[key]
        delattr(self, key)
        return value

    def clear(self) -> None:
        """Remove every member."""
        for key in list(self):
            delattr(self, key)

    def update(self, items: Mapping[str, Item] | Iterable[tuple[str, Item]]) -> None:
        """Add or replace members, from a mapping or from pairs."""
        if not isinstance(items, Iterable):
            raise TypeError(
                f"{self._get_name()}.update should be called with an iterable of key/value "
                f"pairs, but got {type(items).__name__}"
            )
        for key, value in dict(items).items():
            self[key] = value


class ModuleDict(_Dictionary[Module], torch_module="container"):
    """A dictionary whose modules are registered."""

    def __init__(
        self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None
    ) -> None:
        super().__init__(modules)

    def _table_(self) -> dict[str, Module]:
        return cast("dict[str, Module]", self._modules)

    def __setitem__(self, key: str, value: Module) -> None:
        self.add_module(key, value)


def _as_parameter(value: Tensor) -> Parameter:
    return value if isinstance(value, Parameter) else Parameter(value)


def _summary(parameter: Tensor, kind: object) -> str:
    place = "" if parameter.is_cpu else f" ({parameter.device})"
    return f"Parameter containing: [{kind} of size {'x'.join(map(str, parameter.shape))}{place}]"


class ParameterDict(_Dictionary[Tensor], torch_module="container"):
    """A dictionary of parameters. A plain tensor becomes one."""

    def __init__(
        self, parameters: Mapping[str, Tensor] | Iterable[tuple[str, Tensor]] | None = None
    ) -> None:
        self._keys: dict[str, None] = {}  # a subclass's own parameters are not among the members
        super().__init__(parameters)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickles of format version 1 have no `_keys`.
        vars(self).update({"_keys": dict.fromkeys(state["_parameters"])} | state)

    def _table_(self) -> dict[str, Tensor]:
        return {key: getattr(self, key) for key in self._keys if key in self._parameters}

    def __setitem__(self, key: str, value: Tensor) -> None:
        self.register_parameter(key, _as_parameter(value))
        self._keys[key] = None

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        self._keys.pop(name, None)

    def update(self, items: Mapping[str, Tensor] | Iterable[tuple[str, Tensor]]) -> None:
        """Add or replace parameters. As in PyTorch, a plain dict is taken in key order."""
        is_plain = isinstance(items, dict) and not isinstance(items, OrderedDict)
        super().update(sorted(dict(items).items()) if is_plain else items)

    def get(self, key: str, default: Tensor | None = None) -> Tensor | None:
        """The parameter with this name, or `default`."""
        return self._table_().get(key, default)

    def extra_repr(self) -> str:
        return "\n".join(f"  ({key}): {_summary(p, type_name(p))}" for key, p in self.items())


class ParameterList(Layer, torch_module="container"):
    """A list of parameters. A plain tensor becomes one."""

    def __init__(self, values: Iterable[Tensor] | None = None) -> None:
        super().__init__()
        if values is not None:
            self.extend(values)

    def __len__(self) -> int:
        return sum(map(str.isdecimal, self._parameters))  # a subclass may add named ones

    def __iter__(self) -> Iterator[Parameter]:
        return cast("Iterator[Parameter]", (self._parameters[str(i)] for i in range(len(self))))

    @overload
    def __getitem__(self, index: int) -> Parameter: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Parameter | Self:
        if isinstance(index, slice):
            return type(self)(list(self)[index])
        return list(self)[_position(index, len(self))]

    def __setitem__(self, index: int, value: Tensor) -> None:
        self.register_parameter(str(_position(index, len(self))), _as_parameter(value))

    def __iadd__(self, values: Iterable[Tensor]) -> Self:
        return self.extend(values)

    def append(self, value: Tensor) -> Self:
        """Add a parameter at the end."""
        self.register_parameter(str(len(self)), _as_parameter(value))
        return self

    def extend(self, values: Iterable[Tensor]) -> Self:
        """Add several parameters at the end."""
        if isinstance(values, Tensor) or not isinstance(values, Iterable):
            raise TypeError(
                "ParameterList.extend should be called with an iterable, but got "
                f"{type(values).__name__}"
            )
        for parameter in [_as_parameter(value) for value in values]:
            self.append(parameter)
        return self

    def extra_repr(self) -> str:
        return "\n".join(f"  ({i}): {_summary(p, p.dtype)}" for i, p in enumerate(self))
