"""A module as a tree: how parameters, buffers and children are registered, found and printed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Self, cast

from ..._core.mirroring import type_name
from ..._core.naming import GAP
from ..._core.pytorch_names import is_member
from ..._core.tracebacks import leaving
from ..._tensor import Tensor
from ..parameter import Parameter

if TYPE_CHECKING:
    from ..module import Module

_TABLES = ("_parameters", "_buffers", "_modules")


def joined(prefix: str, name: str) -> str:
    """The dotted path of `name` inside the module at `prefix`."""
    return f"{prefix}.{name}" if prefix else name


def indented(text: str, places: int = 2) -> str:
    """`text` with every line but the first moved to the right."""
    return text.replace("\n", "\n" + " " * places)


class Tree:
    """The part of `Module` that holds its members. The tables have PyTorch's names."""

    _parameters: dict[str, Parameter | None]
    _buffers: dict[str, Tensor | None]
    _modules: dict[str, Module | None]
    _non_persistent_buffers_set: set[str]

    def __init__(self) -> None:
        vars(self).update(
            _parameters={}, _buffers={}, _non_persistent_buffers_set=set(), _modules={}
        )

    # Registering

    def _check_new_name_(self, kind: str, name: str, table: str) -> None:
        if table not in vars(self):
            raise AttributeError(f"cannot assign {kind} before Module.__init__() call")
        if not isinstance(name, str):
            raise TypeError(f"{kind} name should be a string. Got {type_name(name)}")
        if "." in name:
            got = f", got: {name}" if kind == "module" else ""
            raise KeyError(f'{kind} name can\'t contain "."{got}')
        if not name:
            raise KeyError(f'{kind} name can\'t be empty string ""')
        if name not in vars(self)[table] and hasattr(self, name):
            raise KeyError(f"attribute '{name}' already exists")

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Add a parameter. None keeps the name, but is left out of `parameters()`."""
        self._check_new_name_("parameter", name, "_parameters")
        if param is not None and not isinstance(param, Parameter):
            raise TypeError(
                f"cannot assign '{type_name(param)}' object to parameter '{name}' "
                "(torch.nn.Parameter or None required)"
            )
        self._parameters[name] = param

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Add a tensor that moves with the module but is not learnt. If persistent, it is saved.

        Args:
            name: the attribute to reach it by. It fails if that is taken, or has a dot.
            tensor: a tensor of any shape, which is not copied, or None.
            persistent: whether `state_dict` has it.

        >>> module = torch.nn.Module()
        >>> module.register_buffer("mask", torch.ones(2))
        >>> module.mask, list(module.parameters())
        (tensor([1., 1.]), [])
        """
        self._check_new_name_("buffer", name, "_buffers")
        if tensor is not None and not isinstance(tensor, Tensor):
            raise TypeError(
                f"cannot assign '{type_name(tensor)}' object to buffer '{name}' "
                "(torch Tensor or None required)"
            )
        self._buffers[name] = tensor
        if persistent:
            self._non_persistent_buffers_set.discard(name)
        else:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Module | None) -> None:
        """Add a child, which can then be reached as an attribute.

        Args:
            name: the attribute. It fails if that is taken by anything but a child, or has a dot.
            module: the child, which is not copied.

        >>> model = torch.nn.Sequential()
        >>> model.add_module("squash", torch.nn.Tanh())
        >>> model.squash
        Tanh()
        """
        if module is not None and not isinstance(module, Tree):
            raise TypeError(f"{type_name(module)} is not a Module subclass")
        self._check_new_name_("module", name, "_modules")
        self._modules[name] = module

    register_module = add_module

    def _make_room_(self, name: str, table: str) -> None:
        """Forget whatever has this name outside `table`."""
        state = vars(self)
        state.pop(name, None)
        for other in _TABLES:
            if other != table:
                state.get(other, {}).pop(name, None)

    def __setattr__(self, name: str, value: object) -> None:
        state = vars(self)
        if isinstance(value, Parameter):
            if "_parameters" not in state:
                raise AttributeError("cannot assign parameters before Module.__init__() call")
            self._make_room_(name, "_parameters")
            self.register_parameter(name, value)
        elif name in state.get("_parameters", ()):
            _require_none(value, f"parameter '{name}'", "torch.nn.Parameter")
            self._parameters[name] = None
        elif isinstance(value, Tree):
            if "_modules" not in state:
                raise AttributeError("cannot assign module before Module.__init__() call")
            self._make_room_(name, "_modules")
            self._modules[name] = cast("Module", value)
        elif name in state.get("_modules", ()):
            _require_none(value, f"child module '{name}'", "torch.nn.Module")
            self._modules[name] = None
        elif isinstance(value, Tensor) and vars(value).get("_is_buffer"):
            self.register_buffer(name, value, vars(value)["persistent"])
        elif name in state.get("_buffers", ()):
            if not isinstance(value, Tensor):
                _require_none(value, f"buffer '{name}'", "torch.nn.Buffer, torch.Tensor")
            self._buffers[name] = cast("Tensor | None", value)
        else:
            super().__setattr__(name, value)

    def __getattr__(self, name: str) -> Tensor | Module:
        state = self.__dict__
        for table in _TABLES:
            if name in state.get(table, ()):
                member: Tensor | Module = state[table][name]
                return member
        is_gap = not name.startswith("_") and is_member("torch.nn.Module", name)
        try:
            raise AttributeError(
                f"'{type(self).__name__}' object has no attribute '{name}'"
                + (f": {GAP}" if is_gap else "")
            )
        except AttributeError as error:
            leaving(error)  # as an entry point would, which is too slow for reading a weight
            raise

    def __delattr__(self, name: str) -> None:
        for table in _TABLES:
            if name in vars(self)[table]:
                del vars(self)[table][name]
                self._non_persistent_buffers_set.discard(name)
                return
        super().__delattr__(name)

    def __dir__(self) -> list[str]:
        names = {*super().__dir__(), *self._parameters, *self._buffers, *self._modules}
        return sorted(name for name in names if not name[0].isdigit())

    # Walking

    def named_children(self) -> Iterator[tuple[str, Module]]:
        """Each direct child once, with its name."""
        seen = set()
        for name, child in self._modules.items():
            if child is not None and id(child) not in seen:
                seen.add(id(child))
                yield name, child

    def children(self) -> Iterator[Module]:
        """Each direct child once."""
        for _, child in self.named_children():
            yield child

    def named_modules(
        self, memo: set[Tree] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        """This module and all below it, parents first, with their dotted names."""
        memo = set() if memo is None else memo
        if self in memo:
            return
        if remove_duplicate:
            memo.add(self)
        yield prefix, cast("Module", self)
        for name, child in self._modules.items():
            if child is not None:
                yield from child.named_modules(memo, joined(prefix, name), remove_duplicate)

    def modules(self, remove_duplicate: bool = True) -> Iterator[Module]:
        """This module and all below it, parents first."""
        for _, module in self.named_modules(remove_duplicate=remove_duplicate):
            yield module

    def _named_tensors_(
        self, table: str, prefix: str, recurse: bool, remove_duplicate: bool
    ) -> Iterator[tuple[str, Tensor]]:
        seen = set()
        owners = self.named_modules(None, prefix, remove_duplicate) if recurse else [(prefix, self)]
        for path, owner in owners:
            members: Mapping[str, Tensor | None] = vars(owner)[table]
            for name, tensor in members.items():
                if tensor is not None and id(tensor) not in seen:
                    if remove_duplicate:
                        seen.add(id(tensor))
                    yield joined(path, name), tensor

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """Every parameter with its dotted name. One that is shared comes once.

        Args:
            prefix: goes before each name.
            recurse: False leaves out those of the children.
            remove_duplicate: False gives a shared one under each of its names.

        It gives the tensors themselves, not copies.

        >>> model = torch.nn.Sequential(torch.nn.Linear(3, 2))
        >>> [(name, p.shape) for name, p in model.named_parameters()]
        [('0.weight', torch.Size([2, 3])), ('0.bias', torch.Size([2]))]
        """
        for name, tensor in self._named_tensors_("_parameters", prefix, recurse, remove_duplicate):
            yield name, cast("Parameter", tensor)

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """Every parameter: what an optimiser is given.

        Args:
            recurse: False leaves out those of the children.

        It gives the tensors themselves, not copies, through an iterator that can be read only once.

        >>> [p.shape for p in torch.nn.Linear(3, 2).parameters()]
        [torch.Size([2, 3]), torch.Size([2])]
        """
        for _, parameter in self.named_parameters(recurse=recurse):
            yield parameter

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """Every buffer with its dotted name."""
        yield from self._named_tensors_("_buffers", prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """Every buffer.

        Args:
            recurse: False leaves out those of the children.

        A buffer is a tensor that a module keeps but does not learn. These are not copies.

        >>> [buffer.shape for buffer in torch.nn.BatchNorm1d(3).buffers()]
        [torch.Size([3]), torch.Size([3]), torch.Size([])]
        """
        for _, buffer in self.named_buffers(recurse=recurse):
            yield buffer

    def apply(self, fn: Callable[[Self], object]) -> Self:
        """Call `fn` on every module, children before their parent.

        Args:
            fn: takes one module, and changes it in place. It is the usual way to initialise
                weights.

        It returns the module.

        >>> _ = torch.nn.Sequential(torch.nn.Tanh()).apply(lambda m: print(type(m).__name__))
        Tanh
        Sequential
        """
        for child in self.children():
            child.apply(cast("Callable[[Module], object]", fn))
        fn(self)
        return self

    # Finding by name

    def _member_named_(self, name: str) -> object:
        if not hasattr(self, name):
            raise AttributeError(f"{self._get_name()} has no attribute `{name}`")
        return getattr(self, name)

    def get_submodule(self, target: str) -> Module:
        """The module at a dotted path, such as `"blocks.0.attention"`."""
        module = self
        for name in target.split(".") if target else ():
            member = module._member_named_(name)
            if not isinstance(member, Tree):
                raise AttributeError(f"`{name}` is not an nn.Module")
            module = member
        return cast("Module", module)

    def get_parameter(self, target: str) -> Parameter:
        """The parameter at a dotted path."""
        path, _, name = target.rpartition(".")
        member = self.get_submodule(path)._member_named_(name)
        if not isinstance(member, Parameter):
            raise AttributeError(f"`{name}` is not an nn.Parameter")
        return member

    def get_buffer(self, target: str) -> Tensor | None:
        """The buffer at a dotted path."""
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        owner._member_named_(name)
        if name not in owner._buffers:
            raise AttributeError(f"`{name}` is not a buffer")
        return owner._buffers[name]

    # Printing

    def _get_name(self) -> str:
        return type(self).__name__

    def extra_repr(self) -> str:
        """Override this to show a layer's settings between its brackets."""
        return ""

    def _child_lines_(self) -> list[str]:
        return [f"({name}): {indented(repr(child))}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        settings, children = self.extra_repr(), self._child_lines_()
        if not children and "\n" not in settings:
            return f"{self._get_name()}({settings})"
        lines = (settings.split("\n") if settings else []) + children
        return "\n  ".join([f"{self._get_name()}(", *lines]) + "\n)"


def _require_none(value: object, slot: str, expected: str) -> None:
    if value is not None:
        raise TypeError(
            f"cannot assign '{type_name(value)}' as {slot} ({expected} or None expected)"
        )
